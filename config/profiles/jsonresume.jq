# What a mapping from JSON Resume (jsonresume.org) needs, whatever the product.
# Its version 0.0.0 had company, website, picture and gpa for name, url, image and score.
include "convert";

def url: (.url | link) // (.website | link);
def place: text // joined(.address, .city, joined(.region, .postalCode; " "), .countryCode; ", ");
def words: [items | text | values];
def commas: joined(items; ", ");

# A product needs a name for each item. A dash keeps the rest of one that has none.
def needed: text // "–";
# Some files give an item as its name alone.
def name: (.name | text) // text;

# What has a start and no end is still going on.
def start: .startDate | month;
def finish: (.endDate | month) // if start and .endDate == null then {"$text": "Present", "$from": []} else null end;
def period: start as $start | finish as $finish
  | joined($start, $finish; " – ") | if ($start | plain) == ($finish | plain) then change($start | plain) end;

def job: html((.description | paragraph("em")), (.summary | paragraphs), (.highlights | bullets));
def project: html(
  (joined((.roles | commas), .entity, .type; " · ") | paragraph("em")),
  (.description, .summary | paragraphs), (.highlights | bullets), (.keywords | commas | paragraphs));

# prepare(mapping) is the prepare of an import tool whose arguments are data, jsonResume and name.
def prepare(mapping):
  map_values(select(. != {} and . != null)) | (.name // "" | trim | select(. != "") // null) as $name
  | if .data and .jsonResume or del(.name) == {} then error("Give exactly one of jsonResume and data.")
    elif .jsonResume | not then {name: $name, jsonResume: null}
    else .jsonResume as $source | $source | convert(mapping)
      | if .used == [] then error("Nothing in jsonResume could be imported. It takes JSON Resume, whose top members are basics, work, education, skills and the like.") end
      | {
          data: .document, jsonResume: null,
          name: ($name // ($source.basics.name? | strings | trim | select(. != "") | .[:100]) // null),
          report: ({
            notImported: (.unused | select(. != []) // null),
            note: ((select(any(.used[] as $path | $source | getpath($path) | select($path[-1] | tostring | test("[dD]ate$")) | strings; test("^\\d{4}-\\d\\d-\\d\\d")))
              | "Dates show as month and year.") // null)
          } | map_values(values))
        }
    end;
