# Plays those of the conformance suite's fixtures that a profile can, over the
# mock API in conformance_test.go. The suite fixes the names and URIs.
name: fixtures
title: Fixtures

keys: {check: GET me, header: x-api-key}

documents:
  note:
    read: GET notes/{id}
    body: ""

tools:
  test_simple_text: {description: Answers with fixed text., text: Some fixed text.}
  test_error_handling: {description: Calls a route that always fails., operation: GET broken}
  test_logging_tool: {description: Logs nothing., operation: GET me}
  test_streaming_elicitation: {description: Asks nothing., operation: GET me}

resources:
  plain: {uri: "test://static-text", description: Fixed text., text: Some fixed text.}
  note: {uri: "test://template/{id}/data", description: A note by its id., read: note}

prompts:
  test_simple_prompt: {description: Takes no arguments., text: Say hello.}
  test_prompt_with_arguments:
    description: Takes two arguments.
    args:
      arg1: {description: The first.}
      arg2: {description: The second.}
    text: Compare {arg1} with {arg2}.
  test_prompt_with_embedded_resource:
    description: Sends a resource along.
    args:
      resourceUri: {description: What to compare it with.}
    embed: ["test://static-text"]
    text: Compare the attachment with {resourceUri}.
