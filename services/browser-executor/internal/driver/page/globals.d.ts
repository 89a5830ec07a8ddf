/** A random name, given by the Go side, under which the two worlds talk. */
declare const channel: string;

/** A binding that only the isolated world has. It tells Go what a password field holds. */
declare function ramtrailSecret(report: string): void;
