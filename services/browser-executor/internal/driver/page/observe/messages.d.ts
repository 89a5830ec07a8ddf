/** A binding that only the isolated world has. It tells Go of a message that the page shows. */
declare function ramtrailMessage(report: string): void;
