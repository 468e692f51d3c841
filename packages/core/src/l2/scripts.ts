import { PROTOCOL_VERSION, Script } from '@tierline/invalidation-bus/engine'
import { HEADER_BYTES, LUA_LAYOUT as LAYOUT } from './record.ts'

/** A lease that is not renewed ends after this long. */
export const LEASE_MS = 4000

/**
 * `split` gives a key's records for one version, and the other versions' that have not ended; nothing if the key holds
 * something else. `store` keeps a run of records for as long as its last one is needed. ARGV[1] is Redis's time.
 */
const RECORDS = `
  local now = tonumber(ARGV[1])
  local function restOf(record)
    local expiresAt, _, staleWindow = struct.unpack('<dff', record, ${LAYOUT.expiresAt})
    return expiresAt + staleWindow - now
  end
  local function split(text, version)
    local at, others, value, lease = 1, {}
    repeat
      if #text - at + 1 < ${HEADER_BYTES} then return end
      local signature, kind, _, size = struct.unpack('<HBBI4', text, at)
      if signature ~= ${LAYOUT.signature} or size < ${HEADER_BYTES} or at + size - 1 > #text then return end
      local record = size == #text and text or text:sub(at, at + size - 1)
      if record:sub(${LAYOUT.version}) ~= version then
        if restOf(record) > 0 then others[#others + 1] = record end
      elseif kind == 0 then lease = record
      else value = record end
      at = at + size
    until at > #text
    return others, value, lease
  end
  local function store(key, records, value, lease)
    records[#records + 1] = value
    records[#records + 1] = lease
    if #records == 0 then return redis.call('UNLINK', key) end
    local life = 1
    for _, record in ipairs(records) do
      local rest = restOf(record)
      if rest > life and rest < 1e13 then life = rest end
    end
    return not redis.pcall('SET', key, #records == 1 and records[1] or table.concat(records), 'PX', ('%d'):format(life)).err
  end
  local function wanted(lease) return lease:sub(1, 3) .. '\\1' .. lease:sub(5) end`

export const NO_ROOM = 0
export const GRANTED_OVER_FOREIGN = 2

/**
 * For each key, ARGV has the ids of the records that the caller has seen and judged useless, and a lease. It takes the
 * lease unless the key has some other record. Then it returns the key's content, and asks any holder for a message.
 */
export const CLAIM = new Script(`${RECORDS}
  local function claim(key, seen, mine)
    local function isNew(record) return record and not seen:find(record:sub(${LAYOUT.id}), 1, true) end
    local text = redis.pcall('GET', key)
    local others, value, lease
    if type(text) == 'string' then others, value, lease = split(text, mine:sub(${LAYOUT.version})) end
    local isHeld = isNew(lease)
    if isHeld and lease:byte(4) == 0 then store(key, others, value, wanted(lease)) end
    if isHeld or isNew(value) then return text end
    if not store(key, others or {}, value, mine) then return ${NO_ROOM} end
    return (others or not text) and 1 or ${GRANTED_OVER_FOREIGN}
  end
  local reply = {}
  for i = 1, #KEYS do
    local taken = redis.pcall('SET', KEYS[i], ARGV[2 * i + 1], 'PX', '${LEASE_MS}', 'NX')
    reply[i] = taken and taken.ok and 1 or claim(KEYS[i], ARGV[2 * i], ARGV[2 * i + 1])
  end
  return reply
`)

export const DONE = 1
export const DONE_AND_WANTED = 2
export const LOST = 3

/** Topics of the notes that end a wait. After `filled`, other nodes also drop their stale copies. */
export const FILLED = 'filled'
export const RELEASED = 'released'

/**
 * From ARGV[5] on come pairs of a record and its life. If the key still has a record with that version and id, it is
 * removed (life 0), removed with the value beside it (life -1), renewed (a lease) or filled (a value). A plain fill
 * that nobody waits for broadcasts nothing.
 */
export const SETTLE = new Script(`${RECORDS}
  local notes = {${FILLED} = {}, ${RELEASED} = {}}
  local function note(topic, key) table.insert(notes[topic], key:sub(ARGV[4] + 1)) end
  local function settle(key, version, id, record, dropsValue)
    local text = redis.pcall('GET', key)
    if type(text) ~= 'string' then return ${LOST} end
    local others, value, lease = split(text, version)
    if not record and value and value:sub(${LAYOUT.id}) == id then return store(key, others, nil, lease) and ${DONE} or ${NO_ROOM} end
    if not lease or lease:sub(${LAYOUT.id}) ~= id then return ${LOST} end
    local isWanted = lease:byte(4) ~= 0
    if record and record:byte(3) == 0 then
      store(key, others, value, isWanted and wanted(record) or record)
      return isWanted and ${DONE_AND_WANTED} or ${DONE}
    end
    if record and store(key, {unpack(others)}, record) then
      if isWanted or value then note('${FILLED}', key) end
      return ${DONE}
    end
    if not store(key, others, not dropsValue and value or nil) then redis.call('UNLINK', key) end
    if dropsValue and value then note('${FILLED}', key) elseif isWanted then note('${RELEASED}', key) end
    return record and ${NO_ROOM} or ${DONE}
  end
  local reply, texts, isTouched = {}, redis.call('MGET', unpack(KEYS)), {}
  for i = 1, #KEYS do
    local key, text, record, life = KEYS[i], texts[i], ARGV[3 + 2 * i], ARGV[4 + 2 * i]
    local isStub = #record < ${HEADER_BYTES}
    -- The usual case: a value for a key that holds only its lease, which nobody waits for.
    local isPlain = text and #text == ${HEADER_BYTES} and not isStub and record:byte(3) ~= 0 and not isTouched[key]
      and text:byte(3) == 0 and text:byte(4) == 0 and text:sub(${LAYOUT.identity}) == record:sub(${LAYOUT.identity})
    reply[i] = isPlain and redis.pcall('SET', key, record, 'PX', life).ok and ${DONE}
      or settle(key, record:sub(${LAYOUT.version}), record:sub(${LAYOUT.id}), not isStub and record, life == '-1')
    isTouched[key] = true
  end
  for topic, keys in pairs(notes) do
    if keys[1] then
      redis.call('PUBLISH', ARGV[2], cjson.encode({v = ${PROTOCOL_VERSION}, t = 'note', from = ARGV[3], topic = topic, keys = keys}))
    end
  end
  return reply
`)

/**
 * Reads each token, and keeps it for at least the life in ARGV. One that is missing, or from a generation not listed
 * in ARGV[1], is replaced by the new one in ARGV: it may have been invalidated, so nothing stored may match it.
 */
export const TOKENS = new Script(`
  local reply = {}
  for i, key in ipairs(KEYS) do
    local text, fresh, life = redis.pcall('GET', key), ARGV[2 * i], ARGV[2 * i + 1]
    local generation = type(text) == 'string' and text:match('^(%d+):%d+$')
    if generation and ARGV[1]:find(',' .. generation .. ',', 1, true) then
      if redis.call('PTTL', key) < tonumber(life) then redis.call('PEXPIRE', key, life) end
      reply[i] = text
    else
      reply[i] = redis.pcall('SET', key, fresh, 'PX', life).ok and fresh or '0:0'
    end
  end
  return reply
`)
