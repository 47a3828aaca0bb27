package planfile

import (
	"archive/zip"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfguard/tfguard/internal/plan/addr"
)

// DeletedOutside returns the managed objects that refresh found gone: the JSON of
// each one's id attribute, which can be empty, by address.
func DeletedOutside(planFile string) (map[string]jsontext.Value, error) {
	archive, err := open(planFile)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	before, err := readIDs(archive, "tfstate-prev")
	if err != nil {
		return nil, err
	}
	after, err := readIDs(archive, "tfstate")
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(before, func(address string, _ jsontext.Value) bool {
		_, exists := after[address]
		return exists
	})
	return before, nil
}

// readIDs returns the ids of the current managed objects of a state in the archive, by address.
func readIDs(archive *zip.ReadCloser, name string) (map[string]jsontext.Value, error) {
	entry, err := openEntry(archive, name)
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	var state struct {
		Version   int `json:"version"`
		Resources []struct {
			Module    string `json:"module"`
			Mode      string `json:"mode"`
			Type      string `json:"type"`
			Name      string `json:"name"`
			Instances []struct {
				Key        jsontext.Value `json:"index_key"`
				Deposed    string         `json:"deposed"`
				Attributes struct {
					ID jsontext.Value `json:"id"`
				} `json:"attributes"`
			} `json:"instances"`
		} `json:"resources"`
	}
	err = json.UnmarshalRead(entry, &state, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err != nil || state.Version != 4 {
		return nil, fmt.Errorf("its %s is not a state that tfguard can read", name) // err can quote a secret
	}
	ids := map[string]jsontext.Value{}
	for _, r := range state.Resources {
		for _, instance := range r.Instances {
			if r.Mode == "managed" && instance.Deposed == "" {
				ids[addr.FromState(r.Module, r.Type, r.Name, instance.Key).String()] = instance.Attributes.ID
			}
		}
	}
	return ids, nil
}
