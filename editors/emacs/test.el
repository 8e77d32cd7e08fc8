;;; test.el --- Presses keys in Emacs, with only netron-metadata.el  -*- lexical-binding: t -*-

;; Started by editors/test, with the JSON file of the shared typing cases as its argument.

(require 'netron-metadata)

(defvar test-timeout (string-to-number (or (getenv "TIMEOUT_SECONDS") "180")))
(defvar test-failures 0)
(defvar test-count 0)
(setq eglot-sync-connect test-timeout
      eglot-connect-timeout test-timeout
      jsonrpc-default-request-timeout test-timeout
      create-lockfiles nil
      inhibit-message t)

(defun test-wait (what condition)
  (with-timeout (test-timeout (error "Timed out waiting for %s" what))
    (while (not (funcall condition))
      (accept-process-output nil 0.01))))

(defun test-press (keys)
  (execute-kbd-macro (kbd keys)))

(defun test-open (path)
  (find-file path)
  ;; Eglot starts after the command that opened the file.
  (test-press "M-<")
  (test-wait "the server" #'eglot-managed-p))

(defun test-is-listed (label)
  (and (get-buffer-window "*Completions*")
       (with-current-buffer "*Completions*"
         (save-excursion
           (goto-char (point-min))
           (text-property-search-forward 'completion--string label #'equal)))))

(defun test-selected ()
  (with-selected-window (get-buffer-window "*Completions*")
    (get-text-property (point) 'completion--string)))

(defun test-choose (label)
  (test-wait label (lambda () (test-is-listed label)))
  (cl-loop repeat 500 until (equal (test-selected) label) do (test-press "M-<down>"))
  (test-press "M-RET"))

(defun test-ask (label)
  "Press the completion key; return non-nil if it took LABEL without showing a list.
The first press may only add what all the candidates start with."
  (let ((has-finished nil))
    (cl-flet ((note (_ status &rest _) (setq has-finished (memq status '(finished exact unknown)))))
      (advice-add 'completion--done :after #'note)
      (unwind-protect
          (cl-loop repeat 2 until (or has-finished (test-is-listed label)) do (test-press "C-M-i"))
        (advice-remove 'completion--done #'note)))
    has-finished))

(defun test-perform (steps)
  "Emacs opens no list while one types, so the completion key is pressed after typing too."
  (let ((must-ask nil))
    (pcase-dolist (`(,step ,text) steps)
      (pcase step
        ("type" (execute-kbd-macro (string-replace "\n" "\r" text)) (setq must-ask t))
        ("ask" (setq must-ask t))
        ("see" (test-ask text))
        ("choose"
         (unless (and must-ask (test-ask text))
           (test-choose text))
         (setq must-ask nil))))))

(defun test-run (name body)
  (cl-incf test-count)
  (condition-case failure (funcall body)
    (error (cl-incf test-failures)
           (princ (format "FAILED  %s: %s\n" name (error-message-string failure))))))

(defun test-case (row)
  (let-alist row
    (test-open .path)
    (unwind-protect
        (progn
          (forward-line (1- .line))
          (forward-char (length .lead))
          (test-perform .steps)
          (unless (equal (buffer-string) .after)
            (error "The file holds\n%s" (buffer-string))))
      (completion-in-region-mode -1)
      (set-buffer-modified-p nil)
      (kill-buffer))))

(let* ((rows (with-temp-buffer
               (insert-file-contents (pop command-line-args-left))
               (json-parse-buffer :object-type 'alist :array-type 'list :false-object nil)))
       (folder (file-name-directory (alist-get 'path (car rows)))))
  (dolist (row rows)
    (unless (alist-get 'needs_snippets row)
      (test-run (alist-get 'name row) (lambda () (test-case row)))))
  (test-run "other JSON files are left alone"
            (lambda ()
              (find-file (expand-file-name "package.json" folder))
              (test-press "M-<")
              (cl-assert (and (eq major-mode 'js-json-mode) (not (eglot-managed-p))))))
  (test-run "a mistake is marked"
            (lambda ()
              (test-open (expand-file-name "faulty-metadata.json" folder))
              (insert "[{ \"name\": \"A\", \"category\": \"Layr\" }]")
              (eglot--signal-textDocument/didChange)
              (flymake-start)
              (test-wait "a diagnostic"
                         (lambda ()
                           (cl-some (lambda (found) (string-search "Layr" (flymake-diagnostic-text found)))
                                    (flymake-diagnostics)))))))

(princ (format "emacs: %d passed, %d failed\n" (- test-count test-failures) test-failures))
(kill-emacs (if (zerop test-failures) 0 1))
