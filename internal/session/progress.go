package session

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/lamella-sql/lamella/engine"
)

// progressLine reports the count of processed documents on stderr. DuckDB's own figure stays at 0% for small inputs.
type progressLine struct {
	engine *engine.Engine
	mutex  sync.Mutex
	// isDrawn is whether the status is on the terminal's current line.
	isDrawn bool
	// initialCount is the engine's document count at startTime. expectedCount is the total from there, or 0 if unknown.
	initialCount, expectedCount int64
	startTime                   time.Time
}

// reset restarts the count.
func (p *progressLine) reset(documents int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.startTime, p.initialCount, p.expectedCount = time.Now(), p.engine.DocumentsDone(), int64(documents)
}

func (p *progressLine) formatStatus() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	doneCount := max(1, p.engine.DocumentsDone()-p.initialCount)
	rate := float64(doneCount) / time.Since(p.startTime).Seconds()
	if p.expectedCount == 0 {
		return fmt.Sprintf("%d documents done, %.0f a second", doneCount, rate)
	}
	doneCount = min(doneCount, p.expectedCount)
	return fmt.Sprintf("%d of %d documents done, %.0f a second, %s left", doneCount, p.expectedCount, rate, time.Duration(float64(p.expectedCount-doneCount)/rate)*time.Second)
}

// start prints the status until stop is called: every second on a terminal, overwriting one line, and otherwise every ten seconds.
func (p *progressLine) start() (stop func()) {
	isTerminal := term.IsTerminal(int(os.Stderr.Fd()))
	p.reset(0)
	ticker, stopped := time.NewTicker(time.Second), make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		reportedCount := p.engine.DocumentsDone() + 1
		for tick := 1; ; tick++ {
			select {
			case <-stopped:
				return
			case <-ticker.C:
			}
			if doneCount := p.engine.DocumentsDone(); doneCount > reportedCount && (isTerminal || tick%10 == 2) {
				reportedCount = doneCount
				p.draw(p.formatStatus(), isTerminal)
			}
		}
	})
	return func() {
		ticker.Stop()
		close(stopped)
		reporter.Wait()
		p.erase()
	}
}

const eraseLine = "\r\x1b[K"

func (p *progressLine) draw(status string, isTerminal bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.isDrawn = isTerminal; isTerminal {
		fmt.Fprint(os.Stderr, eraseLine, status)
	} else {
		fmt.Fprintln(os.Stderr, status)
	}
}

func (p *progressLine) erase() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.isDrawn {
		fmt.Fprint(os.Stderr, eraseLine)
		p.isDrawn = false
	}
}

// ExpectDocuments restarts the progress count, with documentCount as its total.
func (s *Session) ExpectDocuments(documentCount int) { s.progress.reset(documentCount) }

// EraseProgress clears the progress line from the terminal.
func (s *Session) EraseProgress() { s.progress.erase() }

// Stdout returns a writer to standard output that erases the progress line before each write.
func (s *Session) Stdout() io.Writer { return stdoutWriter{&s.progress} }

type stdoutWriter struct{ progress *progressLine }

func (w stdoutWriter) Write(data []byte) (int, error) {
	w.progress.erase()
	return os.Stdout.Write(data)
}
