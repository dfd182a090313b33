package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"
)

// A Code says, for programs, why a call failed.
type Code string

// The codes.
const (
	InvalidOptions    Code = "invalid-options"
	UnsupportedInput  Code = "unsupported-input"
	UnsupportedCodec  Code = "unsupported-codec"
	Damaged           Code = "damaged"
	NeedsPassword     Code = "needs-password"
	WrongPassword     Code = "wrong-password"
	MissingDependency Code = "missing-dependency"
	TargetNotMet      Code = "target-not-met"
	Exists            Code = "exists"
	OutOfMemory       Code = "out-of-memory"
	Aborted           Code = "aborted"
	Failed            Code = "failed"
	Denied            Code = "denied"
	NotFound          Code = "not-found"
	Timeout           Code = "timeout"
	Limit             Code = "limit"
)

// Known reports whether c is one of the codes above.
func (c Code) Known() bool {
	switch c {
	case InvalidOptions, UnsupportedInput, UnsupportedCodec, Damaged, NeedsPassword, WrongPassword, MissingDependency,
		TargetNotMet, Exists, OutOfMemory, Aborted, Failed, Denied, NotFound, Timeout, Limit:
		return true
	}
	return false
}

// An Error says what failed, on which input, and what to do next.
type Error struct {
	Code Code `json:"code"`
	// Input names the file at fault. The runner fills it in when a job has only one.
	Input string `json:"input,omitempty"`
	// Message is the cause, as a clause in lower case. Hint is the next step, as a sentence.
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// FromWorker marks Message and Hint as written by a process that has read a user's file.
	FromWorker bool `json:"-"`
}

// Errorf returns an Error with a formatted message.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the next step and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Detail is the message followed by the hint.
func (e *Error) Detail() string {
	if e.Hint == "" {
		return e.Message
	}
	return strings.TrimSuffix(e.Message, ".") + ". " + e.Hint
}

func (e *Error) Error() string {
	if e.Input == "" {
		return fmt.Sprintf("%s: %s", e.Code, e.Detail())
	}
	return fmt.Sprintf("%s: %s: %s", e.Code, e.Input, e.Detail())
}

// AsError returns a copy of the Error in err's chain, or else gives err the code that suits it.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return new(*coded)
	}
	switch {
	case errors.Is(err, context.Canceled):
		return Errorf(Aborted, "the call was cancelled")
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return Errorf(Failed, "the disk is full").WithHint("Free some space and try again.")
	}
	return Errorf(Failed, "%v", err)
}

// KeyRefusal is the answer for a name ending in .key that is not a Keynote presentation.
func KeyRefusal() *Error {
	return Errorf(Denied, "a .key file may hold a private key, so only a Keynote presentation is read").WithHint("No flag allows others.")
}
