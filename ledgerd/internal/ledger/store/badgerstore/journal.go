package badgerstore

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"kept/ledgerd/internal/daemon/durable"
	"kept/ledgerd/internal/ledger/store"
)

const (
	journalFile = "JOURNAL"
	// journalSize holds a few of the largest updates, and is small enough to be replayed within the reserve.
	journalSize = 2 << 20
	// journalStep is how much the file grows at once, so that most records overwrite bytes that are already on the disk.
	journalStep = 256 << 10
	// A record begins with its checksum and its length, of four bytes each. The length is that of the rest.
	recordHeader = 8
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// update is the writes of one transaction. Updates are numbered from 1, without gaps.
type update struct {
	number uint64
	writes []store.Write
}

// journal is a file of the latest updates, which Badger may not have synced yet. When it is full it is written again from
// the start, so the records of this round are followed by the remains of earlier ones.
type journal struct {
	dir       string
	file      *os.File // nil until the first record
	end, size int64
	record    []byte // the last one, kept for its room
}

// add makes an update durable. Before each round it calls makeRoom, which must make all earlier updates durable elsewhere.
func (j *journal) add(u update, makeRoom func() error) error {
	j.record = u.appendTo(j.record[:0])
	length := int64(len(j.record))
	if j.file == nil || j.end+length > journalSize {
		if err := makeRoom(); err != nil {
			return err
		}
		j.end = 0
	}
	if j.file == nil {
		if err := j.create(); err != nil {
			return err
		}
	}
	if end := j.end + length; end > j.size {
		j.size = (end/journalStep + 1) * journalStep
		j.record = append(j.record, make([]byte, j.size-end)...)
	}
	if _, err := j.file.WriteAt(j.record, j.end); err != nil {
		return err
	}
	j.end += length
	return syncJournal(j.file)
}

func (j *journal) create() (err error) {
	if j.file, err = os.OpenFile(filepath.Join(j.dir, journalFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
		return err
	}
	return durable.Sync(j.dir)
}

// discard removes the file, once all its updates are durable elsewhere.
func (j *journal) discard() error {
	var err error
	if j.file != nil {
		err = j.file.Close()
	}
	*j = journal{dir: j.dir}
	return errors.Join(err, os.RemoveAll(filepath.Join(j.dir, journalFile)))
}

// read returns the updates of the latest round, as far as they are whole.
func (j *journal) read() ([]update, error) {
	rest, err := os.ReadFile(filepath.Join(j.dir, journalFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var updates []update
	for len(rest) > recordHeader {
		end := recordHeader + int64(binary.BigEndian.Uint32(rest[4:]))
		if end > int64(len(rest)) || binary.BigEndian.Uint32(rest) != crc32.Checksum(rest[4:end], castagnoli) {
			break
		}
		u := parseUpdate(rest[recordHeader:end])
		if len(updates) > 0 && u.number != updates[len(updates)-1].number+1 {
			break
		}
		updates, rest = append(updates, u), rest[end:]
	}
	return updates, nil
}

// appendTo spells a record into an empty buffer: the header, the number, and each write's table, key and value after
// their lengths. A row is JSON and so never empty, and an empty value is a deletion.
func (u update) appendTo(record []byte) []byte {
	record = binary.AppendUvarint(append(record, make([]byte, recordHeader)...), u.number)
	for _, w := range u.writes {
		record = appendField(appendField(appendField(record, string(w.Table)), w.Key), w.Value)
	}
	binary.BigEndian.PutUint32(record[4:], uint32(len(record)-recordHeader))
	binary.BigEndian.PutUint32(record, crc32.Checksum(record[4:], castagnoli))
	return record
}

func appendField[T string | []byte](record []byte, field T) []byte {
	return append(binary.AppendUvarint(record, uint64(len(field))), field...)
}

// parseUpdate reads a record that has passed its checksum, less the header.
func parseUpdate(body []byte) (u update) {
	number := func() uint64 {
		n, width := binary.Uvarint(body)
		body = body[width:]
		return n
	}
	field := func() (value []byte) {
		if length := number(); length > 0 {
			value, body = body[:length], body[length:]
		}
		return value
	}
	for u.number = number(); len(body) > 0; {
		table, key := store.Table(field()), string(field())
		u.writes = append(u.writes, store.Write{Table: table, Row: store.Row{Key: key, Value: field()}})
	}
	return u
}
