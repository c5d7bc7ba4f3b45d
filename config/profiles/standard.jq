# JSON Resume as the sample product's resume.
include "jsonresume";

def level: change({beginner: 1, intermediate: 3, advanced: 4, expert: 5, master: 5}[ascii_downcase]) // 0;

def resume: {
  content: {
    basics: (.basics | {name: (.name | text), headline: (.label | text), email: (.email | text), phone: (.phone | text), location: (.location | place), website: url}),
    summary: (.basics.summary | paragraphs),
    experiences: (.work | each({
      company: (name // .company | needed), position: (.position | needed), location: (.location | place),
      startDate: start, endDate: finish, description: job})),
    education: (.education | each({
      school: (.institution | needed), degree: joined(.studyType, .area; ", "), startDate: start, endDate: finish,
      description: html((.score // .gpa | change("Score: \(.)") | paragraphs), (.courses | bullets))})),
    skills: (.skills | each({name: (name | needed), level: (.level | level), keywords: (.keywords | words)})),
    projects: (.projects | each({name: (name | needed), url: url, description: html((period | paragraphs), project)})),
    certifications: (.certificates | each({name: (name | needed), issuer: (.issuer | text), date: (.date | month)})),
    languages: (.languages | each({name: (.language // name | needed), fluency: (.fluency | text)}))
  },
  customization: {fonts: {}, colors: {}}
};
