package autostart

func (r runKey) place() string { return `HKCU\` + r.run + `\` + appName }
