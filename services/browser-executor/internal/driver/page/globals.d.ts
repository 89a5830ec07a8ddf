/** A random name, given by the Go side, under which the two worlds talk. */
declare const channel: string;

/** A binding that only the isolated world has. It tells Go what a password field holds. */
declare function ramtrailSecret(report: string): void;

/** Another such binding. It tells Go what the page now says of a deal. */
declare function ramtrailSummary(report: string): void;

/** Another such binding. It tells Go of a message that the page shows. */
declare function ramtrailMessage(report: string): void;
