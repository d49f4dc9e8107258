package work

import (
	"context"
	"fmt"

	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/text/display"
)

// erasing is the key prefix of the erasures that have begun and are not finished. The rest of the key is the entry's seq.
const erasing = "erasing/"

// Erase destroys a commitment's texts, the address of its audience and the names that nothing else needs, and records that it
// did. Every proof is still valid afterwards.
func Erase(ctx context.Context, w *writer.Writer, id string) (*commitment.Commitment, error) {
	c, err := writer.Do(ctx, w, func(tx *writer.Tx) (*commitment.Commitment, error) {
		c, err := Find(tx.Snapshot, id)
		if err != nil {
			return nil, err
		}
		record(tx, c, Operator.Entry(entry.Erased, c.ID))
		audience.Forget(tx.State, c.ID)
		for _, link := range c.Jobs {
			if !link.Recurs {
				audience.ForgetJob(tx.State, link.ID)
			}
		}
		tx.Tx.Put(store.Meta, erasing+store.Number(c.Last), c.Last)
		return c, nil
	})
	if err != nil {
		return nil, err
	}
	return c, FinishErasing(context.WithoutCancel(ctx), w)
}

// EraseEntry is [Erase] for an entry that belongs to no commitment, such as a delivery with no open COMMAND, or a
// turn that did no work.
func EraseEntry(ctx context.Context, w *writer.Writer, seq int64) error {
	err := w.Do(ctx, func(tx *writer.Tx) error {
		if tx.IsPruned(seq) {
			return refusal.New(refusal.InvalidArgument, "entry %d was pruned, with its text", seq)
		}
		if tx.Leaf(seq) == nil {
			return refusal.New(refusal.InvalidArgument, "there is no entry %d; ledgerd log shows those that there are", seq)
		}
		switch e := tx.Stored(seq); {
		case e.Commitment != "":
			return refusal.New(refusal.InvalidArgument, "entry %d is a commitment's; run ledgerd erase %s",
				seq, display.ShortID(e.Commitment))
		case e.Text == "" && standInsOf(e) == nil:
			return refusal.New(refusal.InvalidArgument, "entry %d has no text", seq)
		case e.Case != "":
			return refusal.New(refusal.InvalidArgument, "entry %d is a case's; erase one of its stages", seq)
		case e.Text != "":
			tx.Tx.Delete(store.Texts, string(e.Text))
		}
		erased := Operator.Entry(entry.Erased, "")
		erased.Erases = seq
		tx.Append(erased)
		tx.Tx.Put(store.Meta, erasing+store.Number(erased.Seq), erased.Seq)
		return nil
	})
	if err != nil {
		return err
	}
	return FinishErasing(context.WithoutCancel(ctx), w)
}

// FinishErasing completes the erasures that have begun, whether just now or before a crash.
func FinishErasing(ctx context.Context, w *writer.Writer) error {
	begun, err := writer.Read(ctx, w, func(s writer.Snapshot) (seqs []int64, _ error) {
		for _, seq := range store.Scan[int64](s.Tx, store.Meta, store.Under(erasing)) {
			seqs = append(seqs, seq)
		}
		return seqs, nil
	})
	if err != nil || begun == nil {
		return err
	}
	for _, erasure := range begun {
		for from := erasure; from > 0; {
			if from, err = writer.Do(ctx, w, func(tx *writer.Tx) (int64, error) { return deleteTexts(tx, from), nil }); err != nil {
				return err
			}
		}
	}
	if err := eraseNames(ctx, w, begun); err != nil {
		return err
	}
	if err := w.Scrub(ctx); err != nil {
		return fmt.Errorf("the texts are deleted, but their bytes may remain until erase is run again or the daemon restarts: %w", err)
	}
	return w.Do(ctx, func(tx *writer.Tx) error {
		for _, seq := range begun {
			tx.Tx.Delete(store.Meta, erasing+store.Number(seq))
		}
		return nil
	})
}

// deleteTexts works back from an entry, and returns the one to go on from, or 0.
func deleteTexts(tx *writer.Tx, from int64) int64 {
	for e := range tx.Chain(from) {
		borrowed := e.Kind == entry.Opened && e.For != "" // a ballot's task is that of the work which it is about
		if e.Text != "" && !borrowed {
			tx.Tx.Delete(store.Texts, string(e.Text))
		}
		if tx.Full() {
			return e.Prev
		}
	}
	return 0
}
