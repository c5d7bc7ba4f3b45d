-- Each section is one script, which Redis runs as one atomic step. The part
-- before the first section is the start of all of them.

local namespace = 'resumegate:'
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- A record is a string. Two sorted sets index the keys: by name, for list, and
-- by expiry, so that the first can be swept.
local records, names, expiries = namespace .. 'record:', namespace .. 'names', namespace .. 'expiries'

local function remove(key)
  redis.call('ZREM', names, key)
  redis.call('ZREM', expiries, key)
  return redis.call('DEL', records .. key)
end

-- An empty value deletes. A life of 0 milliseconds is for ever.
local function set(key, packed, life)
  if packed == '' then
    return remove(key)
  end
  redis.call('ZADD', names, 0, key)
  if life == '0' then
    redis.call('ZREM', expiries, key)
    redis.call('SET', records .. key, packed)
  else
    redis.call('ZADD', expiries, now + life, key)
    redis.call('SET', records .. key, packed, 'PX', life)
  end
end

-- sweep removes expired records' index entries. Scripts call it last, because
-- a full Redis refuses a script only at its first write.
local function sweep(most)
  for _, key in ipairs(redis.call('ZRANGEBYSCORE', expiries, '-inf', now - 1, 'LIMIT', 0, most)) do
    remove(key)
  end
end

--- commit: how many to sweep, the key that was read (or none) and its value, and
-- how many records follow. Then key, value and life for each record, and prefix,
-- value, life and keep for each entry. Replies 0 if the value has changed, or
-- else 1 and, for each entry, whether it pushed one out.
if ARGV[2] ~= '' and (redis.call('GET', records .. ARGV[2]) or '') ~= ARGV[3] then
  return {0}
end
local reply, firstEntry = {1}, 5 + 3 * ARGV[4]
for i = 5, firstEntry - 1, 3 do
  set(ARGV[i], ARGV[i + 1], ARGV[i + 2])
end
for i = firstEntry, #ARGV, 4 do
  local prefix, life = ARGV[i], ARGV[i + 2]
  local head = namespace .. 'head:' .. prefix
  local last = redis.call('GET', head)
  local number = last and last + 1 or time[1] * 1000000 + time[2]
  local digits = string.format('%016.0f', number)
  redis.call('SET', head, digits, 'PX', life)
  set(prefix .. digits, ARGV[i + 1], life)
  local oldest = prefix .. string.format('%016.0f', number - ARGV[i + 3])
  table.insert(reply, redis.call('EXISTS', records .. oldest) == 1 and remove(oldest) or 0)
end
sweep(ARGV[1])
return reply

--- list: lower bound, upper bound, limit. Replies with key and value in turn.
local found = {}
for _, key in ipairs(redis.call('ZRANGEBYLEX', names, ARGV[1], ARGV[2], 'LIMIT', 0, ARGV[3])) do
  local packed = redis.call('GET', records .. key)
  if not packed then
    remove(key)
  end
  table.insert(found, key)
  table.insert(found, packed or '')
end
return found

--- take: key, calls, window, bursts a window. The same rule as limiter.take.
local key, room, window = namespace .. 'rate:' .. ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local stored, live = redis.call('GET', key), {}
local bursts = stored and cmsgpack.unpack(stored) or {}
for i = 1, #bursts, 2 do
  if bursts[i] > now then
    table.insert(live, bursts[i])
    table.insert(live, bursts[i + 1])
  end
end
for i = #live - 1, 1, -2 do
  room = room - live[i + 1]
  if room <= 0 then
    return live[i] - now
  end
end
if room <= 0 then
  return window
end
local ends, slot, last = now + window, window / ARGV[4], #live - 1
if last > 0 and math.floor(live[last] / slot) == math.floor(ends / slot) then
  live[last], live[last + 1] = ends, live[last + 1] + 1
else
  live[last + 2], live[last + 3] = ends, 1
end
redis.call('SET', key, cmsgpack.pack(live), 'PX', window)
return 0

--- lock: verb (wait, renew or leave), key, id, holder's lease, waiter's lease, most waiters
-- The queue is a sorted set of ids in order of arrival, and its first holds the
-- lock. An id starts with its node's name and a full stop. A new holder's id is
-- pushed on its node's "bell" list, which wakes it. Replies 1 to the holder and -1
-- if the queue is full. Anyone else gets 0 or, if the holder has been silent for as
-- long as a waiter's lease, the milliseconds left of its own lease, from 2 up.
local verb, id, holderLease, waiterLease = ARGV[1], ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5])
local queue, leases = namespace .. 'queue:' .. ARGV[2], namespace .. 'leases:' .. ARGV[2]

local function first()
  return redis.call('ZRANGE', queue, 0, 0)[1]
end

local function drop(gone)
  redis.call('ZREM', queue, gone)
  redis.call('HDEL', leases, gone, 'heard:' .. gone)
end

local function lease(length)
  redis.call('HSET', leases, id, now + length, 'heard:' .. id, now)
  for _, name in ipairs({queue, leases}) do
    if redis.call('PTTL', name) < length then
      redis.call('PEXPIRE', name, length)
    end
  end
end

local before = first()
local head = before
while head and (head == id and verb == 'leave' or
    head ~= id and tonumber(redis.call('HGET', leases, head) or 0) <= now) do
  drop(head)
  head = first()
end
if head and head ~= before and head ~= id then
  local bell = namespace .. 'bell:' .. string.match(head, '^[^.]*')
  redis.call('RPUSH', bell, head)
  redis.call('PEXPIRE', bell, waiterLease)
end

if verb == 'leave' then
  drop(id)
  return 0
end
if not redis.call('ZSCORE', queue, id) then
  if verb == 'renew' then
    return 0
  end
  if redis.call('ZCARD', queue) > tonumber(ARGV[6]) then
    return -1
  end
  redis.call('ZADD', queue, (redis.call('ZRANGE', queue, -1, -1, 'WITHSCORES')[2] or 0) + 1, id)
  head = head or id
end
lease(head == id and holderLease or waiterLease)
if head == id then
  return 1
end
local holder = redis.call('HMGET', leases, head, 'heard:' .. head)
if holder[2] and now - holder[2] >= waiterLease then
  return math.max(holder[1] - now, 2)
end
return 0

--- line: key, id, side (0 or 1), lease (0 leaves the line)
-- Each side of a line is a hash from a ticket's id to its number, its expiry, and
-- when a later ticket of the other side first came (0 for never). Replies with the
-- fields of Standing.
local line, id, side, lease = namespace .. 'line:' .. ARGV[1] .. ':', ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])
local own, others, counter = line .. side, line .. (1 - side), line .. 'count'
if lease == 0 then
  return redis.call('HDEL', own, id)
end

local packed = redis.call('HGET', own, id)
local number, expires, followed = 0, 0, 0
if packed then
  number, expires, followed = cmsgpack.unpack(packed)
end
local new = expires <= now
if new then
  number, followed = redis.call('INCR', counter), 0
end
redis.call('HSET', own, id, cmsgpack.pack(number, now + lease, followed))
for _, name in ipairs({own, counter}) do
  if redis.call('PTTL', name) < lease then
    redis.call('PEXPIRE', name, lease)
  end
end

local blocked, tickets = false, redis.call('HGETALL', others)
for i = 1, #tickets, 2 do
  local theirNumber, theirExpiry, theirFollowed = cmsgpack.unpack(tickets[i + 1])
  if theirExpiry <= now then
    redis.call('HDEL', others, tickets[i])
  elseif theirNumber < number then
    blocked = true
    if theirFollowed == 0 then
      redis.call('HSET', others, tickets[i], cmsgpack.pack(theirNumber, theirExpiry, now))
    end
  end
end
return {new and 1 or 0, blocked and 1 or 0, followed > 0 and math.max(now - followed, 1) or 0}
