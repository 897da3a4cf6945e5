/** All that the widget's frame tells the page around it. */
export interface Report {
  height: number;
  /** Empty until the visitor has answered, and again when the token has expired. */
  token: string;
}
