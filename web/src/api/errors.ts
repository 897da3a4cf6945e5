export class ApiError extends Error {
  /** The HTTP status, or 0 if no answer came. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}
