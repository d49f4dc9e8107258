-- From this version on the daemon rebuilds its views, and kept.meta says which version they are. A daemon
-- that knows only two migrations would add rows of the old kind, so this one's number shuts it out.
COMMENT ON TABLE kept.meta IS 'The head of the tree, the identity of the ledger and the version of its views.';
