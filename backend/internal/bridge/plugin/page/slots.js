import { SLOTS } from './controls.js'
import { matchMenu } from './menus.js'
import { quietly } from './quietly.js'

/** @import { Parts, PageContext, React, Seat, SlotProps } from '../types/page.js' */

/**
 * Puts controls in those slots that this DSH has.
 * @param {PageContext} ctx
 * @param {React} react
 * @param {Parts} parts
 */
export function fillSlots(ctx, react, { controls, link, navigation, painter }) {
  /** @type {Record<string, (props: SlotProps) => Seat>} */
  const seats = {
    [SLOTS.header]: ({ sessionId }) => ({ place: 'header', controls: () => controls.header(sessionId) }),
    [SLOTS.foot]: ({ wide = true }) => ({ place: wide ? 'foot' : 'rail', controls: () => controls.foot(wide) }),
    [SLOTS.menu]: ({ sessionId }) => ({ place: 'menu', controls: () => controls.menu(sessionId) }),
    [SLOTS.star]: ({ sessionId }) => ({ place: 'row', controls: () => controls.star(sessionId) }),
    [SLOTS.marks]: ({ sessionId }) => ({ place: 'marks', controls: () => controls.marks(sessionId) }),
    [SLOTS.turn]: ({ sessionId, turn }) => ({
      place: 'turn',
      controls: () => controls.turn(sessionId ?? navigation.showing, turn?.turn ?? 0),
    }),
  }
  const slots = ctx.get('slots')
  for (const [name, seatOf] of Object.entries(seats)) {
    /** @param {SlotProps} props */
    const Entry = (props) => {
      const [, setMenuOpen] = props.useMenuOpenState?.() ?? []
      const ref = react.useRef(/** @type {HTMLElement | null} */ (null))
      react.useLayoutEffect(() => {
        const host = ref.current
        if (host) quietly(() => painter.seat(seatOf(props), host))
        if (host && name === SLOTS.menu) quietly(() => matchMenu(host))
      }, [props.sessionId, props.turn?.turn, props.wide])
      return react.createElement('span', { ref, onClick: setMenuOpen && (() => setMenuOpen(false)) })
    }
    const register = () => {
      try {
        const withdraw = slots?.register({ name, id: 'dsh-keeper', order: 500 }, Entry)
        controls.slots.add(name)
        link.notify()
        return withdraw
      } catch {
        // The first generation has room for one plugin under a turn, and DSH's own list of files needs it.
        return () => {}
      }
    }
    // A slot that this DSH lacks never calls back.
    quietly(() => slots?.inject(name, register))
  }
}
