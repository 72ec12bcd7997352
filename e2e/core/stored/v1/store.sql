BEGIN TRANSACTION;
CREATE TABLE audit (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
INSERT INTO "audit" VALUES(1,'{"at":1798561594012,"surface":"cli","command":"connections.save","connection":"rabbit","outcome":"done","detail":""}');
INSERT INTO "audit" VALUES(2,'{"at":1798561594016,"surface":"cli","command":"connections.grant","connection":"rabbit","outcome":"done","detail":""}');
INSERT INTO "audit" VALUES(3,'{"at":1798561594717,"surface":"cli","command":"messages.peek","connection":"rabbit","destination":"orders","outcome":"done","detail":"delivered 2, examined 2, about 2"}');
INSERT INTO "audit" VALUES(4,'{"at":1798561594752,"surface":"cli","command":"messages.receive","connection":"rabbit","destination":"orders","outcome":"done","detail":"ack, delivered 2, examined 2, about 2"}');
INSERT INTO "audit" VALUES(5,'{"at":1798561595091,"surface":"cli","command":"messages.tail","connection":"rabbit","destination":"log","outcome":"done","detail":"delivered 1, examined 1"}');
CREATE TABLE documents (kind TEXT, name TEXT, json TEXT NOT NULL, PRIMARY KEY (kind, name)) WITHOUT ROWID;
INSERT INTO "documents" VALUES('destination','["d4fffe7a-69c6-41ed-bf77-4420b598ffbe","orders"]','{"kind":"queue","preferences":{"starred":true,"schema":"{\"required\":[\"id\"]}","columns":["json.id"],"businessKey":"json.id"}}');
INSERT INTO "documents" VALUES('filter','big','"json.id > 5"');
INSERT INTO "documents" VALUES('journal-key','current','"54522071-be31-4a2e-93ad-255a6f27ff1b"');
INSERT INTO "documents" VALUES('tail','["d4fffe7a-69c6-41ed-bf77-4420b598ffbe","log"]','{"positions":{"":"0"},"at":1798561595091}');
INSERT INTO "documents" VALUES('watch','nightly','{"connection":"d4fffe7a-69c6-41ed-bf77-4420b598ffbe","destination":"orders","cron":"0 0 2 * * ?","maxPerTick":3,"batchSize":10,"waitSeconds":10,"outcome":"leave","name":"nightly","enabled":true,"startWithApp":false}');
CREATE TABLE journal_batches (
     id INTEGER PRIMARY KEY, entry TEXT NOT NULL REFERENCES journal_entries ON DELETE CASCADE, sealed BLOB NOT NULL);
INSERT INTO "journal_batches" VALUES(1,'f5311fa8',X'6B92F0DE0698B7ABBECEB2EED43ED93171CCB6B306465AD46D50A8CCE431E2DFFCECC1B528A4873697BD3620987A9826853CB099E2FA874FF415CB70E51615BA2A16D5D6BE37394C6EC3ED4498A897C733ED3FBD038AB5564B2314E8B91FCEF0B8725C13FDB63665C7437B0150C65C961693ED07C35144B9BCF0FF52CAE089A94C56F3DCCA575CCCC069AE9025C2AED186C1EDEF67287FA815341D2684745D3FD1A2A089FC02383959337B62B5927331837970BDDBA531203A30B5D99B1FF1747D13A7ECCD9097E408A7395057BAEEDEB5A1A19E830BCA5E9929262EAC2A2AD38302CE32273DCDAFEB71AB1EB5B551BD7992088D9BCC35A739432644E6CB8711283D0F22A724D04654C14CFB528E20333862106EFB905F9AE28D0F025C');
CREATE TABLE journal_entries (
     id TEXT PRIMARY KEY, at INTEGER NOT NULL, connection_id TEXT NOT NULL, connection TEXT NOT NULL,
     destination TEXT NOT NULL, key_id TEXT NOT NULL, count INTEGER NOT NULL, bytes INTEGER NOT NULL, restored_at INTEGER);
INSERT INTO "journal_entries" VALUES('f5311fa8',1798561594746,'d4fffe7a-69c6-41ed-bf77-4420b598ffbe','rabbit','orders','54522071-be31-4a2e-93ad-255a6f27ff1b',2,285,NULL);
CREATE TABLE marks (
     kind TEXT, place TEXT, message TEXT, count INTEGER NOT NULL, at INTEGER NOT NULL,
     PRIMARY KEY (kind, place, message)) WITHOUT ROWID;
INSERT INTO "marks" VALUES('received','["d4fffe7a-69c6-41ed-bf77-4420b598ffbe","orders"]','6l2_lZbRh-lQDyPppoAQlH:rMFq-tz2E5RGkFwMce2uGy1lc9mJzuQoQYC_lsSLKlA',1,1798561594716);
INSERT INTO "marks" VALUES('received','["d4fffe7a-69c6-41ed-bf77-4420b598ffbe","orders"]','IYWBIXn_0rGcgVTS1AlZnS:rMFq-tz2E5RGkFwMce2uGy1lc9mJzuQoQYC_lsSLKlA',1,1798561594716);
CREATE INDEX journal_batches_by_entry ON journal_batches (entry);
CREATE INDEX marks_by_age ON marks (at);
COMMIT;
PRAGMA user_version = 1;
