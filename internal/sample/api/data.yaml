schemas:
  ResumeData:
    fields:
      content:
        description: What the resume says.
        fields:
          basics:
            fields:
              name: {type: string, default: "", description: The person's full name.}
              headline: {type: string, default: "", description: "One line, such as a job title."}
              email: &text {type: string, default: ""}
              phone: *text
              location: *text
              website: &url {type: string, default: "", pattern: "^(https?://.+)?$", description: "An http(s) address, or empty."}
              photo?: {type: string, pattern: "^(/photos/.+)?$", description: "The path of an uploaded photo, or empty."}
          summary: &html {type: string, default: "", description: "HTML: p, ul, ol, li, strong, em, a."}
          experiences:
            type: array
            default: []
            items:
              fields:
                id: &id {type: string, minLength: 1}
                isVisible: &visible {type: boolean, default: true, description: False hides the item but keeps it.}
                company: &name {type: string, minLength: 1}
                position: *name
                location: *text
                startDate: &start {type: string, default: "", description: "As it should be shown, such as Jan 2024."}
                endDate: &end {type: string, default: "", description: "Like startDate, or Present."}
                description: *html
          education:
            type: array
            default: []
            items:
              fields: {id: *id, isVisible: *visible, school: *name, degree: *text, startDate: *start, endDate: *end, description: *html}
          skills:
            type: array
            default: []
            items:
              fields:
                id: *id
                isVisible: *visible
                name: *name
                level: {type: integer, minimum: 0, maximum: 5, default: 0, description: 1 is beginner and 5 is expert. 0 shows no level.}
                keywords: {type: array, items: string, default: []}
          projects:
            type: array
            default: []
            items:
              fields: {id: *id, isVisible: *visible, name: *name, url: *url, description: *html}
          certifications:
            type: array
            default: []
            items:
              fields: {id: *id, isVisible: *visible, name: *name, issuer: *text, date: *start}
          languages:
            type: array
            default: []
            items:
              fields: {id: *id, isVisible: *visible, name: *name, fluency: {type: string, default: "", description: Such as Native or B2.}}

      customization:
        description: How the resume looks.
        fields:
          template: {type: string, enum: [classic, sidebar, compact], default: classic}
          theme: {type: string, enum: [light, dark], default: light}
          fonts:
            fields:
              body: {type: string, enum: [sans, serif, mono], default: sans, description: For the web page. The PDF is always sans.}
          colors:
            fields:
              primary: {type: string, pattern: "^#[0-9a-fA-F]{6}$", default: "#1f5f8b", description: "The accent, as #rrggbb."}
          sectionsOrder:
            type: array
            description: The sections of content that are shown, in order. One that is left out is hidden.
            uniqueItems: true
            items: {type: string, enum: &sections [summary, experiences, education, skills, projects, certifications, languages]}
            default: *sections

      coverLetter: {type: string, default: "", description: Plain text. A blank line starts a paragraph.}
