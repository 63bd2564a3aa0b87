/** DSH tells its errors apart by name, and those of its controller by code. */
export const named = (name, message, fields) => Object.assign(new Error(message), { name }, fields)

export const refusal = (code, message) => named('RemoteError', message, { code })
