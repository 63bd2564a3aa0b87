// A stand-in for DSH 0.2: its services as its source has them, on the real Cordis, with the installed plugin in it.
// Usage: main.js DSH_INSTALL HOME PROJECT PROFILE. It prints its page's address, and then evaluates its input's lines.
import { createRequire } from 'node:module'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { obeyLines } from '../lines.js'
import { FakeHost } from './services.js'
import { servePage } from './web.js'

const [install, home, project, profile] = process.argv.slice(2)
const { Context } = await import(pathToFileURL(createRequire(join(install, '/')).resolve('@deepseek-ai/cordis')))
const modules = join(home, 'profiles', 'node_modules')
const plugin = join(modules, readdirSync(modules)[0])

const ctx = new Context()
const dsh = new FakeHost(ctx, home, project)
const web = await servePage(join(plugin, 'client.js'), dsh)
Object.assign(dsh.services, web, { profileContext: { name: profile } })
for (const [name, service] of Object.entries(dsh.services)) ctx.provide(name, service)
await ctx.plugin(await import(pathToFileURL(join(plugin, 'index.js'))))

console.log(`${web.webServer.getOrigin()}/?token=launch`)
await obeyLines({ dsh })
process.exit()
