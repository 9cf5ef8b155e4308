package fakegcp

import (
	"cmp"
	"strconv"
	"strings"

	"driftscan/internal/base/value"
)

// page cuts one page out of items, and returns an answer that has its token. The first size that is given counts.
func page[T any](v view, items []T, token string, sizes ...string) ([]T, value.Value) {
	if v.EmptyPages && !strings.HasSuffix(token, "+") {
		return nil, object("nextPageToken", value.NewString(token+"+"))
	}
	size := cmp.Or(v.PageSize, 500)
	asked, _ := strconv.Atoi(cmp.Or(sizes...))
	if asked > 0 {
		size = min(size, asked)
	}
	start, _ := strconv.Atoi(strings.TrimSuffix(token, "+"))
	if start+size >= len(items) {
		return items[min(start, len(items)):], value.NewObject()
	}
	return items[start : start+size], object("nextPageToken", value.NewString(strconv.Itoa(start+size)))
}

// withList leaves an empty list out, as the APIs do.
func withList(answer value.Value, name string, items []value.Value) value.Value {
	if len(items) == 0 {
		return answer
	}
	return answer.With(name, value.NewList(items...))
}

func object(name string, v value.Value) value.Value { return value.NewObject().With(name, v) }

func texts(items ...string) value.Value {
	list := make([]value.Value, len(items))
	for i, text := range items {
		list[i] = value.NewString(text)
	}
	return value.NewList(list...)
}
