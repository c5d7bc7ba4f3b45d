package sample

type statistics struct {
	IsPublic         bool   `json:"isPublic"`
	Views            int    `json:"views"`
	Downloads        int    `json:"downloads"`
	LastViewedAt     *stamp `json:"lastViewedAt"`
	LastDownloadedAt *stamp `json:"lastDownloadedAt"`
}

// Counts are kept apart from the resume, so that a visit is not a new version.
const counts table[statistics] = "statistics"

func statisticsOf(c *call, r resume) (statistics, error) {
	s, err := counts.getOrZero(c, r.ID)
	s.IsPublic = r.IsPublic
	return s, err
}

func count(c *call, r resume, add func(*statistics)) error {
	s, err := statisticsOf(c, r)
	if err != nil {
		return err
	}
	add(&s)
	return counts.put(c, r.ID, r.ID, s)
}

func getResumeStatistics(c *call) (statistics, error) {
	r, err := resumes.requested(c)
	if err != nil {
		return statistics{}, err
	}
	return statisticsOf(c, r)
}
