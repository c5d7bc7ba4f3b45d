# CV Manager (vincentmakes/cv-manager). The upstream is its admin server's origin.
extends: base
name: cv-manager
title: CV Manager

login: {type: none}

documents:
  resume:
    id: none
    read: GET /api/cv
    schema: ./cv-manager.schema.json
    new_ids: product
    design: [/**/icon]
    fields: {sectionVisibility: /sectionVisibility}
    ignore: [/sectionVisibility, /sectionOrder, /**/created_at, /profile/updated_at, /**/logo_filename, /**/logo_propagate, /customSections/*/sort_order, /**/section_id, /**/section_key]
    guide: |
      This is the CV that the editor has open. To hide an item, set its visible to 0: removing it also deletes its logo or picture, which an undo cannot bring back.
      If the user keeps more than one saved CV, edits are saved as the one named "Edited by assistant". Tell them so.
    editor: ["PUT /api/reorder/{list}", "POST /api/datasets/{saved}/load", POST /api/import]
    children:
      /profile: {path: /api/profile, single: true, embedded: true}
      /experiences: {path: /api/experiences, <<: &rows {embedded: true, position: sort_order, update_only: [visible]}}
      /education: {path: /api/education, <<: *rows}
      /certifications: {path: /api/certifications, <<: *rows}
      /skills: {path: /api/skills, <<: *rows}
      /projects: {path: /api/projects, <<: *rows}
      /customSections: {path: /api/custom-sections, embedded: true, update_only: [visible]}
      /customSections/*/items: {path: "/api/custom-sections/{section}/items", embedded: true, position: sort_order}

tools:
  patch_resume:
    # When the editor opens, it replaces the CV with a saved one, so an edit that
    # is not saved is lost. Where there are several, only the browser knows which is open.
    after:
      - {operation: GET /api/datasets, as: saved}
      - {operation: "POST /api/datasets/{id}/save", when: $steps.saved | length == 1, request: "{id: $steps.saved[0].id}"}
      - {operation: POST /api/datasets, when: $steps.saved | length != 1, request: '{name: "Edited by assistant"}'}
