import { Note } from "../ui/Card";

export const TooFew = () => (
  <Note>This needs a model that was tested on held-out images. Label a few more.</Note>
);
