# Converts a document from another format, and works out what had no place.
#
# A mapping gets the source with each text and number wrapped in a piece, which
# knows the paths that it was made from. The functions here make pieces from
# pieces, and give null where there is nothing or the source has another type.
# What is left out is told from the pieces that reach the result, so a mapping
# cannot drop a value unreported.

# Every node becomes an object or null, so that no path into it can fail.
def _wrap($path):
  if type == "object" then
    reduce to_entries[] as {$key, $value} ({}; if $key | startswith("$") then . else .[$key] = ($value | _wrap($path + [$key])) end)
    | select(any(.[]; . != null)) // null
  elif type == "array" then [range(length) as $i | .[$i] | _wrap($path + [$i]) | values] | if . == [] then null else {"$items": .} end
  elif type == "string" or type == "number" then tostring | trim | if . == "" then null else {"$text": ., "$from": [$path]} end
  else null end;

def text: if .["$from"] then . else null end;
# plain gives a piece's text to decide by. That does not count as using it.
def plain: .["$text"] // "";
# change(f) is a piece with f of its text. If f gives nothing, the piece is left out.
def change(f): (text | values | (.["$text"] | f | values) as $new | .["$text"] = $new) // null;
# items gives the items of a list. A value that stands alone is a list of one.
def items: if .["$items"] then .["$items"][] else values end;
def joined(parts; $between):
  [parts | text | values] | if . == [] then null else {"$text": (map(.["$text"]) | join($between)), "$from": [.[]["$from"][]]} end;

# These give HTML. A blank line starts a paragraph.
def _escaped: @html | split("\r\n") | join("\n");
def paragraphs: change(_escaped | [splits("\\s*\n\\s*\n\\s*") | "<p>\(split("\n") | join("<br>"))</p>"] | add);
def paragraph($tag): change("<p><\($tag)>\(@html)</\($tag)></p>");
def bullets: joined(items | change("<li><p>\(_escaped | split("\n") | join("<br>"))</p></li>"); "") | change("<ul>\(.)</ul>");
def html(parts): joined(parts; "");

# link is an http(s) address, to which a bare host is completed.
def link: change(
  if test("^https?://\\S+$"; "i") then index(":") as $end | (.[:$end] | ascii_downcase) + .[$end:]
  elif test("^[\\pL\\d-]+(\\.[\\pL\\d-]+)*\\.\\pL{2,}([/?#]\\S*)?$") then "https://" + .
  else null end);

# month writes an ISO 8601 date as "Mar 2020", and leaves any other as it is.
def month: change(
  if test("^\\d{4}-(0[1-9]|1[0-2])(-\\d\\d(T.*)?)?$") then "\("JanFebMarAprMayJunJulAugSepOctNovDec"[(.[5:7] | tonumber) * 3 - 3:][:3]) \(.[:4])" end);

def _pieces: if type == "object" and .["$from"] then . elif type == "object" or type == "array" then .[] | _pieces else empty end;
def _unwrap: if type == "object" then if .["$from"] then .["$text"] else map_values(_unwrap) end elif type == "array" then map(_unwrap) else . // if . == null then "" end end;

# each(f) is a list of f of each item, without those from which nothing was taken.
def each(f): [items | f | select(any(_pieces; true))];

# _unused gives the highest paths below which there is a value, and none that was used.
def _unused($path; $used):
  if $used == null then select(any(.. | scalars | values; tostring | trim != "")) | $path
  else iterables | . as $node | keys[] as $key | $node[$key] | _unused($path + [$key]; $used[$key | tostring]) end;

# _pointers writes paths as JSON Pointers. Those that differ only in their first index share one, as in /work/{0,2}/url.
def _pointers:
  map((map(type) | index("number")) as $at | if $at then {index: .[$at], shape: (.[$at] = null)} else {shape: .} end)
  | group_by(.shape)
  | map((map(.index) | if length == 1 then .[0] else "{\(join(","))}" end) as $indices
    | .[0].shape | map("/\(if . == null then $indices else tostring | .[:100] | split("~") | join("~0") | split("/") | join("~1") end)") | add)
  | if length > 100 then .[:100] + ["and \(length - 100) more"] end;

# convert(mapping) gives {document, used, unused}, where the last two are paths in
# the input. A null in the document becomes "".
def convert(mapping):
  if [limit(10001; ..) | 0] | length > 10000 then error("It holds more than 10000 values, which is the limit for an import.") end
  | (_wrap([]) | mapping) as $mapped
  | [$mapped | _pieces | .["$from"][]] as $used
  | (reduce $used[] as $path ({}; setpath($path | map(tostring); true))) as $tree
  | {document: ($mapped | _unwrap), used: $used, unused: ([_unused([]; $tree)] | _pointers)};
