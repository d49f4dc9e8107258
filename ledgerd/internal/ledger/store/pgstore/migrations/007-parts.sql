-- A commitment's row is now made of parts, and its state follows from them. The typed columns keep their names and
-- meanings. The view is replaced and never dropped, since people's own views may be built on it.
CREATE FUNCTION kept.state(commitment json) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT coalesce(kept.field(commitment, 'end', 'state'),
        CASE WHEN kept.field(commitment, 'route', 'takenUp')::boolean THEN 'ACKNOWLEDGED' ELSE 'OPEN' END)
$$;

CREATE FUNCTION kept.instant(doc json, part text, name text) RETURNS timestamptz
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN kept.field(doc, part, name)::timestamptz;
END
$$;

ALTER TABLE kept.commitments RENAME obligor TO old_obligor;
ALTER TABLE kept.commitments RENAME state TO old_state;
ALTER TABLE kept.commitments RENAME deadline TO old_deadline;
ALTER TABLE kept.commitments
    ADD obligor  text        GENERATED ALWAYS AS (kept.field(value, 'holder', 'agent')) STORED,
    ADD state    text        GENERATED ALWAYS AS (kept.state(value)) STORED,
    ADD deadline timestamptz GENERATED ALWAYS AS (kept.instant(value, 'due', 'at')) STORED;

CREATE OR REPLACE VIEW kept.work AS
SELECT c.key AS id, c.obligor, c.state, c.deadline,
    kept.field(c.value, 'terms', 'requester') AS requester,
    kept.field(c.value, 'terms', 'origin') AS origin,
    kept.field(c.value, 'holder', 'conversation') AS conversation,
    kept.field(task.value, 'words') AS task,
    kept.instant(c.value, 'terms', 'openedAt') AS opened_at,
    kept.instant(c.value, 'due', 'first') AS first_deadline,
    kept.instant(c.value, 'end', 'at') AS closed_at,
    kept.field(c.value, 'evidence', 'verdict') AS verdict,
    kept.field(outcome.value, 'words') AS outcome
FROM kept.commitments c
LEFT JOIN kept.texts task ON task.key = kept.field(c.value, 'terms', 'task')
LEFT JOIN kept.texts outcome ON outcome.key = kept.field(c.value, 'end', 'outcome');

ALTER TABLE kept.commitments DROP old_obligor, DROP old_state, DROP old_deadline;
