# JSON Resume as a Reactive Resume. The profile's defaults fill in the rest of each item.
include "jsonresume";

def website: {url: url, label: ""};
def section(item): {title: "", columns: 1, items: each(item)};
def logo: plain | ascii_downcase | if IN("github", "gitlab", "linkedin", "twitter", "x", "mastodon", "youtube", "instagram", "dribbble", "behance") then . + "-logo" else "" end;

# The product's import takes only a whole resume, so this is the design that it gives a new one.
def design: {
  template: "onyx", notes: "",
  layout: {sidebarWidth: 35, pages: [{
    main: ["profiles", "summary", "experience", "education", "projects", "volunteer", "references"],
    sidebar: ["skills", "certifications", "awards", "languages", "interests", "publications"]}]},
  page: {format: "a4", locale: "en-US", gapX: 4, gapY: 6, marginX: 14, marginY: 12, hideIcons: false, hideSectionIcons: true},
  design: {level: {icon: "star", type: "circle"}, colors: {primary: "rgba(220, 38, 38, 1)", text: "rgba(0, 0, 0, 1)", background: "rgba(255, 255, 255, 1)"}},
  typography: ({body: {fontWeights: ["400", "500"], fontSize: 10}, heading: {fontWeights: ["600"], fontSize: 14}}
    | map_values(. + {fontFamily: "IBM Plex Serif", lineHeight: 1.5}))
};

def resume: {
  picture: {
    url: (.basics | .image // .picture | select(plain | test("^https?://"; "i")) // null | link),
    size: 80, rotation: 0, aspectRatio: 1, borderRadius: 0, borderWidth: 0, shadowWidth: 0,
    borderColor: "rgba(0, 0, 0, 0.5)", shadowColor: "rgba(0, 0, 0, 0.5)"},
  basics: (.basics | {name: (.name | text), headline: (.label | text), email: (.email | text), phone: (.phone | text), location: (.location | place), website: website}),
  summary: {title: "", columns: 1, content: (.basics.summary | paragraphs)},
  sections: {
    profiles: (.basics.profiles | section({icon: (.network | logo), network: (.network | needed), username: (.username | text), website: website})),
    experience: (.work | section({
      company: (name // .company | needed), position: (.position | text), location: (.location | place), period: period, website: website, description: job})),
    education: (.education | section({
      school: (.institution | needed), degree: (.studyType | text), area: (.area | text), grade: (.score // .gpa | text),
      location: (.location | place), period: period, website: website, description: (.courses | bullets)})),
    projects: (.projects | section({name: (name | needed), period: period, website: website, description: project})),
    skills: (.skills | section({name: (name | needed), proficiency: (.level | text), keywords: (.keywords | words)})),
    languages: (.languages | section({language: (.language // name | needed), fluency: (.fluency | text)})),
    interests: (.interests | section({name: (name | needed), keywords: (.keywords | words)})),
    awards: (.awards | section({title: (.title | needed), awarder: (.awarder | text), date: (.date | month), website: website, description: (.summary | paragraphs)})),
    certifications: (.certificates | section({title: (name | needed), issuer: (.issuer | text), date: (.date | month), website: website})),
    publications: (.publications | section({
      title: (name | needed), publisher: (.publisher | text), date: (.releaseDate | month), website: website, description: (.summary | paragraphs)})),
    volunteer: (.volunteer | section({
      organization: (.organization | needed), location: (.location | place), period: period, website: website,
      description: html((.position | paragraph("strong")), job)})),
    references: (.references | section({name: (name | needed), description: (.reference | paragraphs)}))
  },
  customSections: [],
  metadata: design
};
