interface Window {
  /** Netron's `view.View`, once its page has loaded. */
  __view__?: any;
}
