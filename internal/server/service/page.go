package service

import (
	"encoding/base64"
	"encoding/json"

	"github.com/tfguard/tfguard/internal/api"
)

const (
	defaultPageSize = 50
	maxPageSize     = 1000
)

// list fetches one page. The cursor is the key of the previous page's last item, so every page costs the same, and
// inserts do not shift it.
func list[Key string | int64, Row, Item any](
	page api.Page, fetch func(after Key, limit int) ([]Row, error), split func(Row) (Key, Item),
) (api.List[Item], error) {
	result := api.List[Item]{Items: []Item{}}
	var key Key
	if page.Cursor != "" {
		decoded, err := base64.RawURLEncoding.DecodeString(page.Cursor)
		if err != nil || json.Unmarshal(decoded, &key) != nil {
			return result, Errorf(Invalid, "the cursor is not one that this list gave out")
		}
	}
	size := defaultPageSize
	if page.Limit > 0 {
		size = min(page.Limit, maxPageSize)
	}
	rows, err := fetch(key, size+1)
	if err != nil {
		return result, err
	}
	for _, row := range rows[:min(size, len(rows))] {
		var item Item
		key, item = split(row)
		result.Items = append(result.Items, item)
	}
	if len(rows) <= size {
		return result, nil
	}
	encoded, err := json.Marshal(key)
	result.Next = base64.RawURLEncoding.EncodeToString(encoded)
	return result, err
}
