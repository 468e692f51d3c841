import type { DeploymentProxy } from '@tierline/testkit'

export function unplug(link: DeploymentProxy) {
  link.refuse()
  link.cut()
}

export function plugIn(link: DeploymentProxy) {
  link.accept()
  link.resume()
}

/** The ways in which a node can miss a message. */
export const LINK_FAULTS: Record<string, (link: DeploymentProxy) => unknown> = {
  'its connections are cut': unplug,
  'its subscriber is cut and cannot return': (link) => {
    link.refuse()
    link.cut({ only: 'subscriber' })
  },
  'its subscriber goes silent without closing': (link) => link.blackhole({ only: 'subscriber', later: true }),
  'all its connections are half open': (link) => link.blackhole({ later: true }),
  'it can send but not receive': (link) => link.stall({ direction: 'replies' }),
  'its messages arrive 1.3 s late': (link) => link.delay(1300, { only: 'subscriber', direction: 'replies' }),
  'it can receive but not send': (link) => link.stall({ direction: 'requests' }),
}
