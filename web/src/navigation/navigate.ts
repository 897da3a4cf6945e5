// oxlint-disable-next-line no-restricted-imports -- This is the one place that may.
import { navigate as toAddress, useHistoryState } from "wouter/use-browser-location";
import { BASE, url } from "../api/base";

export { useHistoryState };

/** Goes to a path of this project, from outside a component. */
export const navigate: typeof toAddress = (path, options) => toAddress(url(String(path)), options);

/** The path that leads back here. */
export const here = () => location.pathname.slice(BASE.length) + location.search;
