-- The view of what models used.
CREATE TABLE kept.spending (key text COLLATE "C" PRIMARY KEY, value json NOT NULL);
