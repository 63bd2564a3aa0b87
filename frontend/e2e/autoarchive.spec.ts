import { idleOver, isCandidate, pick } from './support/sample'
import { expect, test } from './support/test'

test('previews, runs and restores by the rules, and says why each conversation is due', async ({ keeper, sandbox }) => {
  const all = await keeper.conversations()
  const due = all.filter((one) => isCandidate(one) && !one.favorite && idleOver(60, one))
  const [spared, ...taken] = due
  const favorite = pick(all, (one) => one.favorite && !one.archived)
  const archivedBefore = sandbox.archivedIds()
  const view = (name: string) => keeper.panel.getByRole('radio', { name }).click()
  const setting = (key: string) => sandbox.command('config', 'get', key).trim()
  await keeper.show('Auto-archive')
  await expect(keeper.panel).toContainText('No run yet · The schedule is off')
  await keeper.expectAccessible()

  await test.step('a threshold is saved when it is complete, and only if it is valid', async () => {
    const days = keeper.panel.getByRole('spinbutton', { name: 'Idle days before archiving' })
    await days.clear()
    await days.pressSequentially('6000')
    await days.blur()
    await expect(days).toHaveValue('14')
    await days.fill('60')
    await days.press('Enter')
    await expect(keeper.panel).toContainText(`${due.length} are due`)
    await keeper.panel.getByRole('textbox', { name: 'Protected workspaces' }).fill('D:\\Work, old\n\nclients')
  })

  await view('Conversations')
  await expect.poll(() => setting('autoArchiveProtectWorkspaces')).toBe('["D:\\\\Work, old","clients"]')
  await expect(keeper.row(spared)).toContainText('The next run archives it.')
  await keeper.choose(spared, 'Protect from auto-archive')
  await expect(keeper.row(spared)).toContainText('Its id is protected')
  await expect(keeper.row(favorite)).toContainText('It is a favourite.')
  await view('Due')
  await keeper.expectRows(taken.length)

  await keeper.button('Preview…').click()
  await expect(keeper.dialog.getByRole('listitem')).toHaveCount(taken.length)
  expect(sandbox.archivedIds()).toEqual(archivedBefore)
  await keeper.confirm('Run now', `${taken.length} done`)
  expect(sandbox.archivedIds().sort()).toEqual([...archivedBefore, ...taken.map(({ id }) => id)].sort())

  await view('History')
  await keeper.button('Details').click()
  await expect(keeper.panel).toContainText(`${taken[0].title}ArchiveDone`)
  await keeper.expectAccessible()
  await keeper.button(`Restore ${taken.length}`).click()
  await expect.poll(sandbox.archivedIds).toEqual(archivedBefore)
  await expect(keeper.messages).toContainText('Unarchived')
  await expect(keeper.button('Run now')).toBeDisabled()

  await test.step('a job goes on the schedule only after its preview', async () => {
    await view('Rules')
    const cleanup = keeper.panel.getByRole('checkbox', { name: 'Drop the cache record' })
    await cleanup.click()
    await expect(keeper.dialog).toContainText(
      pick(all, (one) => one.archived && !one.favorite && idleOver(200, one)).title!,
    )
    await expect(keeper.dialog).toContainText('DSH shows no title')
    await keeper.answer('Cancel')
    expect(setting('autoDropCache')).toBe('false')
    await cleanup.click()
    await keeper.answer('Switch on')
    await expect(keeper.panel).toContainText('Next run:')
    await keeper.button('Run now').click()
    await expect(keeper.dialog.getByRole('listitem').first()).toContainText('Drop cache recordDone')
    await keeper.closeResult('4 done')
  })

  await test.step('snapshots go only after a preview, also on Run now', async () => {
    const before = await keeper.snapshots()
    await keeper.panel.getByRole('checkbox', { name: 'Remove the snapshots' }).click()
    await expect(keeper.dialog).toContainText('Remove snapshots')
    await keeper.expectAccessible()
    await keeper.answer('Cancel')
    expect(await keeper.snapshots()).toEqual(before)
    // A run has just been made, so the schedule will not come first.
    sandbox.command('config', 'set', 'autoCleanSnapshots', 'on')
    await view('Conversations')
    await expect(keeper.grid).toContainText('The next run removes its snapshots.')
    await keeper.button('Run now').click()
    await keeper.answer('Run now')
    await expect(keeper.dialog).toContainText('went to the Trash')
    expect((await keeper.snapshots()).length).toBeLessThan(before.length)
  })
})
