// Lets a Go test call a script's functions: one line of JSON in, one out.
import { createInterface } from "node:readline";

// Libraries print notices, which must not pass for answers.
console.log = console.info = console.error;

export async function serve(commands, close = () => {}) {
  for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...args] = JSON.parse(line);
    let answer;
    try {
      answer = { value: await commands[name](...args) };
    } catch (error) {
      answer = { error: String(error) };
    }
    process.stdout.write(JSON.stringify(answer) + "\n");
  }
  await close();
  process.exit();
}
