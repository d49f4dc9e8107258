-- Each store.Table is a key and a value. The value is json, which keeps its bytes where jsonb would respell
-- them, and keys are collated "C", which is bytewise.
CREATE SCHEMA IF NOT EXISTS kept;

-- One row. Every update replaces the stamp, so a daemon that finds its own knows that nothing has changed.
CREATE TABLE kept.store (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    version  integer NOT NULL,
    stamp    text NOT NULL
);
INSERT INTO kept.store (version, stamp) VALUES (1, 'new');

DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY[
        'entries', 'hashes', 'texts', 'meta',
        'commitments', 'turns', 'witnesses', 'gates', 'cases', 'messages', 'wakes', 'alerts', 'gateways',
        'tallies', 'lists', 'counters',
        'producers', 'boots', 'announcements', 'agents', 'receivers', 'credentials'
    ] LOOP
        EXECUTE format('CREATE TABLE kept.%I (key text COLLATE "C" PRIMARY KEY, value json NOT NULL)', name);
    END LOOP;
END
$$;
