package sample

import (
	"cmp"
	_ "embed" // for the seeded resumes
)

//go:embed seed/designer.json
var designerData []byte

// Seed returns two placeholder users, and gives them something to work on the
// first time. Only hashes are stored, so each call issues a further password
// and key for each user; earlier ones stay good.
func (p *Product) Seed() ([]User, error) {
	var users []User
	c := &call{}
	err := p.transact(c, func() error {
		for _, seed := range []struct {
			email, title string
			data         []byte
		}{
			{"alex@example.com", "Software Engineer", engineerData},
			{"sam@example.com", "Product Designer", designerData},
		} {
			created, err := c.enrol(seed.email)
			if err == nil && created {
				err = furnish(c, seed.title, seed.data)
			}
			if err != nil {
				return err
			}
			user, err := c.issueCredentials()
			if err != nil {
				return err
			}
			users = append(users, user)
		}
		return nil
	})
	return users, err
}

func furnish(c *call, title string, data []byte) error {
	drafts, folderErr := createFolder(c, folder{Name: "Drafts"})
	_, draftErr := createResume(c, newResume{Name: "Next role", Tags: []string{"draft"}, FolderID: &drafts.ID, Data: data})
	_, err := createResume(c, newResume{Name: title, Tags: []string{"main"}, Data: data})
	return cmp.Or(folderErr, draftErr, err)
}
