// Waits for an hour in each of Node's ways, and prints how long each took on each clock.
const { execFile, spawnSync } = require("child_process");
const HOUR = 3600e3;
const ways = {
  timeout: (done) => setTimeout(done, HOUR),
  interval: (done, left = 6) => {
    const timer = setInterval(() => --left || done(clearInterval(timer)), HOUR / 6);
  },
  atomics: (done) => done(Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, HOUR)),
  child: (done) => execFile("sleep", ["1h"], done),
  "child-timeout": (done) => done(spawnSync("sleep", ["9h"], { timeout: HOUR })),
};
(async () => {
  for (const [name, wait] of Object.entries(ways)) {
    const [date, fine] = [Date.now(), performance.now()];
    await new Promise((done) => wait(done));
    console.log(name, String((Date.now() - date) / 1000), String((performance.now() - fine) / 1000));
  }
  console.log("done");
})();
