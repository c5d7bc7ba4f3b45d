package sample

import (
	"cmp"
	_ "embed" // for the seeded resumes
)

//go:embed seed/designer.json
var designerData []byte

const dataCV = `Name: Casey Placeholder
Email: casey@example.com
Phone: +1 555 0102
Location: Sampleton
Headline: Data Engineer
Summary: Casey builds data pipelines that finish before breakfast. Portfolio on request from casey@example.com.
Experience: Data Engineer at Example Grocers, 2019 - 2026. Cut the nightly load from 5 hours to 40 minutes.
Education: MSc Statistics, Example University
Skills: Python, SQL, Airflow`

const supportCV = `Name: Robin Placeholder
Email: robin@example.com
Headline: Customer Support Lead
Experience: Led a team of 12 at Example Hotels for four years.
Skills: Coaching, rotas, help-centre writing`

// seededUsers holds the placeholder users' secrets in the clear, so that the demo can print them at each start.
const seededUsers table[User] = "seeded user"

// Seed returns two placeholder users, and gives them something to work on the first
// time. Their passwords and keys stay the same, unless a key has been deleted.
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
			user, err := seededCredentials(c)
			if err != nil {
				return err
			}
			users = append(users, user)
		}
		return nil
	})
	return users, err
}

func seededCredentials(c *call) (User, error) {
	user, err := seededUsers.getOrZero(c, c.user.ID)
	if _, keyErr := keys.get(c, hash(user.Key)); err != nil || !isMissing(keyErr) {
		return user, cmp.Or(err, keyErr)
	}
	user, err = c.issueCredentials()
	return user, cmp.Or(err, seededUsers.put(c, "", user.ID, user))
}

func furnish(c *call, title string, data []byte) error {
	drafts, folderErr := createFolder(c, folder{Name: "Drafts"})
	_, draftErr := createResume(c, newResume{Name: "Next role", Tags: []string{"draft"}, FolderID: &drafts.ID, Data: data})
	id, resumeErr := createResume(c, newResume{Name: title, Tags: []string{"main"}, Data: data})
	_, analysisErr := analyze(c, id)
	_, jobErr := addJob(c, jobLink{URL: board[0].URL, ResumeID: id})
	_, submissionErr := intake(c, "Data Engineer at Example Retail", dataCV)
	waiting := attachment{ID: newID(), Role: "Support Lead at Example Travel", Text: supportCV}
	return cmp.Or(folderErr, draftErr, resumeErr, analysisErr, jobErr, submissionErr, attachments.put(c, "", waiting.ID, waiting))
}
