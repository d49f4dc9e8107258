-- The view of jobs and routines.
CREATE TABLE kept.jobs (key text COLLATE "C" PRIMARY KEY, value json NOT NULL);
