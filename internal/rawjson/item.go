package rawjson

import "strconv"

// Item is an item of an array.
type Item struct {
	Value string
	// ID is its id. It is "" if it has none, or shares it with another item.
	ID string
}

// Items lists an array's items. idKey names the member that holds an id.
func Items(list, idKey string) []Item {
	if !IsArray(list) {
		return nil
	}
	items := make([]Item, 0, 16)
	for _, value := range Children(list) {
		items = append(items, Item{Value: value, ID: Text(Get(value, idKey))})
	}
	first := make(map[string]int, len(items))
	for i, item := range items {
		if twin, shared := first[item.ID]; shared {
			items[twin].ID, items[i].ID = "", ""
		} else if item.ID != "" {
			first[item.ID] = i
		}
	}
	return items
}

// Identity tells the item from the others in its array: by its id, or else by its value.
func (item Item) Identity() string {
	if item.ID != "" {
		return "@" + item.ID
	}
	return "=" + Digest(item.Value)
}

// Token is the step of a path that finds the item best: "@id", or else its index.
func (item Item) Token(index int) string {
	if item.ID != "" {
		return "@" + item.ID
	}
	return strconv.Itoa(index)
}

// Identities lists the identity of each item.
func Identities(items []Item) []string {
	identities := make([]string, len(items))
	for i, item := range items {
		identities[i] = item.Identity()
	}
	return identities
}
