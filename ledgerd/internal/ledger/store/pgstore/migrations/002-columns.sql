-- Typed columns and views, for people. The daemon reads none of them.

-- PostgreSQL reads no field of a document that holds \u0000, so that one is shown as U+FFFD. Escaped
-- backslashes are respelled first, lest the second of a pair pass for the start of an escape.
CREATE FUNCTION kept.field(doc json, VARIADIC path text[]) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF strpos(doc::text, E'\\u0000') > 0 THEN
        doc := replace(replace(doc::text, E'\\\\', E'\\u005c'), E'\\u0000', E'\\ufffd');
    END IF;
    RETURN doc #>> path;
END
$$;

-- Immutable, unlike the cast, because Kept's times are RFC 3339 and so depend on no setting.
CREATE FUNCTION kept.instant(doc json, name text) RETURNS timestamptz
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN kept.field(doc, name)::timestamptz;
END
$$;

-- A stored column is computed while every other update waits, so only those that narrow a search are stored.
ALTER TABLE kept.entries
    ADD seq  bigint      GENERATED ALWAYS AS (kept.field(value, 'seq')::bigint) STORED,
    ADD at   timestamptz GENERATED ALWAYS AS (kept.instant(value, 'at')) STORED,
    ADD kind text        GENERATED ALWAYS AS (kept.field(value, 'kind')) STORED;
CREATE INDEX ON kept.entries USING brin (seq, at);

ALTER TABLE kept.commitments
    ADD obligor  text        GENERATED ALWAYS AS (kept.field(value, 'obligor')) STORED,
    ADD state    text        GENERATED ALWAYS AS (kept.field(value, 'state')) STORED,
    ADD deadline timestamptz GENERATED ALWAYS AS (kept.instant(value, 'deadline')) STORED;

CREATE VIEW kept.work AS
SELECT c.key AS id, c.obligor, c.state, c.deadline,
    kept.field(c.value, 'requester') AS requester,
    kept.field(c.value, 'origin') AS origin,
    kept.field(c.value, 'conversation') AS conversation,
    kept.field(task.value, 'words') AS task,
    kept.instant(c.value, 'openedAt') AS opened_at,
    kept.instant(c.value, 'firstDeadline') AS first_deadline,
    kept.instant(c.value, 'closedAt') AS closed_at,
    kept.field(c.value, 'evidence', 'verdict') AS verdict,
    kept.field(outcome.value, 'words') AS outcome
FROM kept.commitments c
LEFT JOIN kept.texts task ON task.key = kept.field(c.value, 'task')
LEFT JOIN kept.texts outcome ON outcome.key = kept.field(c.value, 'outcome');

CREATE VIEW kept.log AS
SELECT e.seq, e.at, e.kind,
    kept.field(e.value, 'actor') AS actor,
    kept.field(e.value, 'commitment') AS commitment,
    kept.field(e.value, 'gateway') AS gateway,
    kept.field(e.value, 'conversation') AS conversation,
    kept.field(e.value, 'turn') AS turn,
    kept.field(e.value, 'tool') AS tool,
    kept.field(e.value, 'outcome') AS outcome,
    kept.field(t.value, 'words') AS text
FROM kept.entries e
LEFT JOIN kept.texts t ON t.key = kept.field(e.value, 'text');

CREATE VIEW kept.fleet AS
SELECT kept.field(value, 'gateway') AS gateway,
    kept.field(value, 'site') AS site,
    kept.field(value, 'openclaw') AS openclaw,
    kept.field(value, 'backlog')::bigint AS backlog,
    kept.instant(value, 'lastContact') AS last_contact
FROM kept.producers;
