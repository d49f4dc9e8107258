-- From format 3 on, an entry holds a stand-in for its conversation, and the name is among the texts. This
-- migration's number also shuts out earlier daemons, which would take a stand-in for a name.
CREATE OR REPLACE VIEW kept.log AS
SELECT e.seq, e.at, e.kind,
    kept.field(e.value, 'actor') AS actor,
    kept.field(e.value, 'commitment') AS commitment,
    kept.field(e.value, 'gateway') AS gateway,
    coalesce(kept.field(name.value, 'words'), kept.field(e.value, 'conversation')) AS conversation,
    kept.field(e.value, 'turn') AS turn,
    kept.field(e.value, 'tool') AS tool,
    kept.field(e.value, 'outcome') AS outcome,
    kept.field(t.value, 'words') AS text
FROM kept.entries e
LEFT JOIN kept.texts t ON t.key = kept.field(e.value, 'text')
LEFT JOIN kept.texts name ON name.key = 'name/' || kept.field(e.value, 'conversation');
