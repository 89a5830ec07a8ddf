// Stands in front of the Playwright driver. playwright-go asks for its version
// before each start, and the driver would load all of its code to answer.
const real = "../../package/";
if (process.argv[2] === "--version") console.log(require(real + "package.json").version);
else require(real + "cli.js");
