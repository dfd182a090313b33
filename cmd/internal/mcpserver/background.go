package mcpserver

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
	"github.com/glovebox-mcp/glovebox/tools/runner"
)

// maxJobs bounds the background jobs that are kept. The oldest finished one makes room for a new one.
const maxJobs = 64

const running = "running"

type jobList struct {
	mu      sync.Mutex
	jobs    []*backgroundJob
	started int
}

type backgroundJob struct {
	// report and result are guarded by the list's mutex.
	report jobReport
	result *mcp.CallToolResult
	cancel context.CancelFunc
	done   chan struct{}
}

type jobReport struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Status is running, done, failed or cancelled.
	Status   string  `json:"status"`
	Progress float64 `json:"progress"`
	Stage    string  `json:"stage,omitempty"`
}

func (l *jobList) add(tool string, cancel context.CancelFunc) (*backgroundJob, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.jobs) == maxJobs {
		oldest := slices.IndexFunc(l.jobs, func(j *backgroundJob) bool { return j.report.Status != running })
		if oldest < 0 {
			return nil, tools.Errorf(tools.Limit, "%d background jobs are unfinished", maxJobs).WithHint("Wait for one, or cancel one, with job-status.")
		}
		l.jobs = slices.Delete(l.jobs, oldest, oldest+1)
	}
	l.started++
	job := &backgroundJob{report: jobReport{ID: fmt.Sprint("job-", l.started), Tool: tool, Status: running, Stage: "queued"}, cancel: cancel, done: make(chan struct{})}
	l.jobs = append(l.jobs, job)
	return job, nil
}

// startInBackground starts work that outlives its call, though not the server. Bad options are still refused at once.
func (s *Server) startInBackground(c *call, work fileWork) (*mcp.CallToolResult, error) {
	if err := s.runner.Check(work.job.Steps); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(s.lifetime)
	job, err := s.jobs.add(work.tool.Name, cancel)
	if err != nil {
		cancel()
		return nil, err
	}
	work.job.Progress = func(p runner.Progress) {
		s.jobs.mu.Lock()
		defer s.jobs.mu.Unlock()
		job.report.Progress, job.report.Stage = math.Floor(100*p.Overall/float64(p.Runs))/100, p.Stage
	}
	c.record.Job = job.report.ID
	record, reply := c.record, progressResult(job.report)
	c.record.Outcome = "started"
	s.working.Go(func() {
		defer close(job.done)
		defer cancel()
		result, err := work.do(ctx, &record)
		result = s.conclude(&record, result, err)
		s.jobs.mu.Lock()
		defer s.jobs.mu.Unlock()
		switch job.result, job.report.Stage = result, ""; {
		case !result.IsError:
			job.report.Status, job.report.Progress = "done", 1
			result.StructuredContent.(*fileReply).Job = new(job.report)
		case ctx.Err() != nil:
			job.report.Status = "cancelled"
		default:
			job.report.Status = "failed"
		}
	})
	if status, err := s.catalog.Lookup(catalog.JobStatus); err == nil {
		s.grow(c.CallToolRequest, status.Tool)
	}
	return reply, nil
}

func progressResult(report jobReport) *mcp.CallToolResult {
	summary := fmt.Sprintf("%s (%s) was cancelled, and wrote nothing.", report.ID, report.Tool)
	if report.Status == running {
		summary = fmt.Sprintf(`%s (%s) is running: %.0f%%, %s. Follow it with job-status, options {"id":%q}.`, report.ID, report.Tool, 100*report.Progress, report.Stage, report.ID)
	}
	return &mcp.CallToolResult{
		StructuredContent: &fileReply{Warnings: []string{}, Outputs: []runner.Output{}, Summary: summary, Job: &report},
		Content:           []mcp.Content{&mcp.TextContent{Text: summary}},
	}
}

func (s *Server) jobStatus(ctx context.Context, c *call, given tools.Options) (*mcp.CallToolResult, error) {
	o, err := tools.Decode[catalog.JobStatusOptions](given)
	if err != nil {
		return nil, err
	}
	var job *backgroundJob
	reports := []jobReport{}
	s.jobs.mu.Lock()
	for _, candidate := range s.jobs.jobs {
		if reports = append(reports, candidate.report); candidate.report.ID == o.ID {
			job = candidate
		}
	}
	s.jobs.mu.Unlock()
	switch c.record.Job = o.ID; {
	case o.ID == "" && !o.Cancel:
		return jsonResult(fileReply{Warnings: []string{}, Outputs: []runner.Output{}, Data: []byte(`{"jobs":` + compact(reports) + `}`)}), nil
	case job == nil:
		return nil, tools.Errorf(tools.NotFound, "there is no job %.40q", o.ID).WithHint("Jobs end with the server, and the last %d are kept; call job-status without an id to list them.", maxJobs)
	case o.Cancel:
		job.cancel()
		o.Wait = 5
	}
	select {
	case <-job.done:
	case <-time.After(time.Duration(o.Wait * float64(time.Second))):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s.jobs.mu.Lock()
	defer s.jobs.mu.Unlock()
	if job.report.Status == running || job.report.Status == "cancelled" {
		return progressResult(job.report), nil
	}
	return new(*job.result), nil // the SDK writes on a result, and this one may be asked for again
}
