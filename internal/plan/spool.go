package plan

import (
	"errors"
	"fmt"
	"io"
	"os"
)

const spoolInMemory = 8 << 20

// spool gives random access to a stream. It reads only as far as it is asked,
// so bad input fails early, and moves to a private temporary file as it grows.
type spool struct {
	stream io.Reader
	err    error // why the stream ended
	size   int64
	memory []byte
	file   *os.File
	linked bool // the file could not be unlinked while open
}

func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	if missing := offset + int64(len(p)) - s.size; missing > 0 && s.err == nil {
		_, s.err = io.CopyN(s, s.stream, missing)
	}
	n := int(max(0, min(int64(len(p)), s.size-offset)))
	if s.file != nil {
		if _, err := s.file.ReadAt(p[:n], offset); err != nil {
			return 0, err
		}
	} else if n > 0 {
		copy(p, s.memory[offset:])
	}
	if n < len(p) {
		return n, s.err
	}
	return n, nil
}

// Write appends what was read from the stream.
func (s *spool) Write(p []byte) (int, error) {
	size := s.size + int64(len(p))
	if size > maxSize {
		return 0, errTooLarge
	}
	if s.file == nil && size > spoolInMemory {
		if err := s.moveToFile(); err != nil {
			return 0, fmt.Errorf("keep the plan in a temporary file: %w", err)
		}
	}
	if s.file == nil {
		s.memory = append(s.memory, p...)
	} else if _, err := s.file.Write(p); err != nil {
		return 0, err
	}
	s.size = size
	return len(p), nil
}

func (s *spool) moveToFile() error {
	file, err := os.CreateTemp("", "tfguard-plan-")
	if err != nil {
		return err
	}
	// An unlinked file leaves no secrets on disk, even after a kill. Windows cannot unlink an open file.
	s.linked = os.Remove(file.Name()) != nil
	_, err = file.Write(s.memory)
	s.file, s.memory = file, nil
	return err
}

func (s *spool) Close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if s.linked {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}
