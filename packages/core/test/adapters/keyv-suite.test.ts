import keyvTestSuite from '@keyv/test-suite'
import { TierlineStore } from '@tierline/core/keyv'
import Keyv from 'keyv'
import * as vitest from 'vitest'
import { useNodes } from './nodes.ts'

const nodes = useNodes()

// Each store is a node of its own. The suite's optional iterator tests do not apply: Tierline never scans Redis.
keyvTestSuite(vitest, Keyv, () => new TierlineStore(nodes.create()))
