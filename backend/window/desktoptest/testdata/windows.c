// Prints the rectangle of the window of a class, and fails if there is none. With two more arguments, a message's number
// and its wParam, it then sends that.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int main(int count, char **args) {
	SetProcessDPIAware();
	HWND window = FindWindowA(args[1], NULL);
	RECT bounds;
	if (!GetWindowRect(window, &bounds)) return 1;
	printf("%ld %ld %ld %ld", bounds.left, bounds.top, bounds.right, bounds.bottom);
	if (count == 4) SendMessageA(window, atoi(args[2]), atoi(args[3]), 0);
	return 0;
}
