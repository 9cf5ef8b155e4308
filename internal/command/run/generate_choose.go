package run

import (
	"context"
	"fmt"
	"slices"

	"driftscan/internal/compare/discover"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/hclgen"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// Which live resources generate writes code for.

func (s *session) findUnmanaged(ctx context.Context, includeOwned bool) (*Generated, error) {
	estate, err := s.newEstate(ctx)
	if err != nil {
		return nil, err
	}
	if len(estate.Unplaced) > 0 {
		return nil, fmt.Errorf("%w; it could be imported twice", estate.Unplaced[0])
	}
	all := &Generated{Skipped: map[string]int{}, Errors: slices.Clone(s.errors)}
	for _, found := range scan.Each(estate, s.Progress, func(project *scan.Project) *Generated {
		return s.unmanagedIn(ctx, project, includeOwned)
	}) {
		all.objects = append(all.objects, found.objects...)
		all.Errors = append(all.Errors, found.Errors...)
		for reason, count := range found.Skipped {
			all.Skipped[reason] += count
		}
	}
	s.findDiscovered(ctx, estate, all, includeOwned)
	all.Errors = scan.WithoutRepeats(all.Errors)
	return all, nil
}

func (s *session) unmanagedIn(ctx context.Context, project *scan.Project, includeOwned bool) *Generated {
	found := &Generated{Skipped: map[string]int{}}
	if project.Request.OnlyExpected {
		return found
	}
	reading := scan.Read(ctx, s.scope.Catalog, s.source, project)
	s.warnOfSkipped(reading.Skipped)
	for _, o := range reading.Pairing.Unclaimed() {
		if !project.Request.Covers(o.ID) {
			continue
		}
		reason := s.whySkipped(o, reading.Pairing, includeOwned)
		if reason == "" && o.ID.Type.IsGrant() && !reading.Pairing.IsClaimed(o.Parent.ID) {
			reason = s.whySkipped(*o.Parent, reading.Pairing, includeOwned) // a grant goes with its resource
		}
		switch {
		case reason != "":
			found.Skipped[reason]++
		case o.Unreadable != "":
			reading.Gaps = append(reading.Gaps, readers.Gap{Cause: o.ID.String() + ": " + o.Unreadable})
		default:
			found.objects = append(found.objects, o)
		}
	}
	found.Errors = reading.Errors()
	return found
}

// whySkipped returns why no code is to be written for a resource that no state has, or "".
func (s *session) whySkipped(o catalog.Object, pairing *drift.Pairing, includeOwned bool) string {
	isChosen := includeOwned || o.Owner() == ""
	switch {
	case s.ignore.Match(drift.IgnoreSubject(o), nil) != "":
		return "matched by an ignore rule"
	case o.WhyNoEffect() != "":
		return o.WhyNoEffect()
	case o.ID.Type.Code.NoImport != "" && isChosen:
		return o.ID.Type.Code.NoImport
	case includeOwned:
		return ""
	case o.Owner() != "":
		return whyOwned(o.Owner())
	case pairing.InAnotherState(o):
		return whyInAnotherState
	default:
		return ""
	}
}

const whyInAnotherState = "made by Terraform, so probably in another state (see --include-owned)"

func whyOwned(owner string) string { return "owned by " + owner + " (see --include-owned)" }

// findDiscovered adds what the inventory shows to what the readers have found.
func (s *session) findDiscovered(ctx context.Context, estate *scan.Estate, all *Generated, includeOwned bool) {
	searcher := s.searcher()
	if searcher == nil {
		return
	}
	s.Progress("Searching the inventory")
	found := s.scope.Discover(ctx, searcher, estate.WholeProjects(), s.states.Read, s.ignore)
	all.Errors = append(all.Errors, scan.SearchErrors(found.Searched)...)
	list := uncheckedList{rules: s.ignore}
	list.addDiscovery(found)
	for _, entry := range list.entries {
		s.Warn("left out " + entry.What + ": " + entry.Why)
	}
	for _, u := range found.Unclaimed {
		reason := whyDiscoveredIsSkipped(u, includeOwned)
		if reason == "" && u.Whole != nil {
			reason = whyDiscoveredIsSkipped(u.Whole, includeOwned)
		}
		if reason == "" {
			all.discovered = append(all.discovered, u)
		} else {
			all.Skipped[reason]++
		}
	}
}

func whyDiscoveredIsSkipped(u *discover.Unclaimed, includeOwned bool) string {
	switch {
	case u.Status == drift.Ignored && u.Owner == "":
		return u.Reason
	case includeOwned:
		return ""
	case u.Owner != "":
		return whyOwned(u.Owner)
	case u.MadeByTerraform:
		return whyInAnotherState
	default:
		return ""
	}
}

// narrow keeps the resources that ids name, less those that the folder imports already or cannot hold.
func (g *Generated) narrow(ids []string, target hclgen.Target) error {
	if len(ids) > 0 {
		isUnwanted := func(o catalog.Object) bool { return !slices.Contains(ids, o.ID.String()) }
		g.objects = slices.DeleteFunc(g.objects, isUnwanted)
		g.discovered = slices.DeleteFunc(g.discovered, func(u *discover.Unclaimed) bool {
			return !slices.Contains(ids, u.ID.String())
		})
		clear(g.Skipped)
	}
	for _, id := range ids {
		isDiscovered := func(u *discover.Unclaimed) bool { return u.ID.String() == id }
		isRead := func(o catalog.Object) bool { return o.ID.String() == id }
		if !slices.ContainsFunc(g.discovered, isDiscovered) && !slices.ContainsFunc(g.objects, isRead) {
			return fmt.Errorf("--id %s is not among the resources to adopt: "+
				"it is gone, managed, ignored, owned (see --include-owned) or out of scope", id)
		}
	}
	g.objects = slices.DeleteFunc(g.objects, func(o catalog.Object) bool {
		reason := target.WhyNot(o.ID)
		if reason != "" {
			g.Skipped[reason]++
		}
		return reason != ""
	})
	g.discovered = slices.DeleteFunc(g.discovered, func(u *discover.Unclaimed) bool {
		if target.Imports(u.ImportID) {
			g.Skipped[hclgen.AlreadyImported]++
		}
		return target.Imports(u.ImportID)
	})
	return nil
}
