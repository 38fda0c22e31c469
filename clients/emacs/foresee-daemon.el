;;; foresee-daemon.el --- Run one foresee daemon for each project  -*- lexical-binding: t; fill-column: 120 -*-

;;; Code:

(require 'cl-lib)
(require 'foresee-http)
(require 'subr-x)

(defgroup foresee nil
  "Neural code completion for C."
  :group 'c)

(defcustom foresee-enabled t
  "Whether foresee runs.  `foresee-on' and `foresee-off' set this."
  :type 'boolean)

(defcustom foresee-program nil
  "The foresee program.  If nil: foresee on PATH, then build/foresee of this checkout."
  :type '(choice (const nil) file))

(defcustom foresee-arguments nil
  "More arguments for the program, such as --include and a folder."
  :type '(repeat string))

(defcustom foresee-comments t
  "Whether the ghost also shows inside comments."
  :type 'boolean)

(defcustom foresee-url nil
  "The http:// address of a running daemon to use.  If nil, one is started for each project."
  :type '(choice (const nil) string))

(defcustom foresee-token nil
  "The bearer token of the daemon at `foresee-url'."
  :type '(choice (const nil) string))

(defconst foresee-daemon--checkout-program
  (expand-file-name "../../build/foresee" (file-name-directory (file-truename (or load-file-name default-directory)))))

(cl-defstruct (foresee-daemon (:constructor foresee-daemon--make) (:copier nil))
  process
  (client nil :documentation "Set once the daemon listens.")
  (deferred nil :documentation "Sends the last request that was made before then."))

(defvar foresee-daemon--by-root nil
  "An alist.  A daemon that died stays in it, so a broken one is not started again on each key.")

(defvar foresee-daemon--warnings nil "What the user has been told already.")

(defun foresee-daemon-start (root)
  "The daemon for ROOT, which is started if need be.  It is nil while foresee is off."
  (when foresee-enabled
    (unless (assoc root foresee-daemon--by-root)
      (let ((daemon (foresee-daemon--make)))
        (push (cons root daemon) foresee-daemon--by-root)
        (if foresee-url
            (setf (foresee-daemon-client daemon) (foresee-http-make foresee-url foresee-token #'foresee-daemon--warn))
          (foresee-daemon--spawn daemon root))))
    (cdr (assoc root foresee-daemon--by-root))))

(defun foresee-daemon-stop-all ()
  "Stop every daemon that was started here."
  (pcase-dolist (`(,_ . ,daemon) foresee-daemon--by-root)
    (when-let* ((client (foresee-daemon-client daemon)))
      (foresee-http-close client))
    (when-let* ((process (foresee-daemon-process daemon)))
      (set-process-sentinel process #'ignore)
      (signal-process process 'TERM)))
  (setq foresee-daemon--by-root nil
        foresee-daemon--warnings nil))

(add-hook 'kill-emacs-hook #'foresee-daemon-stop-all)

(defun foresee-daemon-complete (root request on-answer)
  "Post the plist REQUEST to /complete of ROOT's daemon, and give the answer to ON-ANSWER."
  (when-let* ((daemon (foresee-daemon-start root)))
    (let ((send (lambda () (foresee-http-request (foresee-daemon-client daemon) "/complete" request on-answer))))
      (if (foresee-daemon-client daemon)
          (funcall send)
        (setf (foresee-daemon-deferred daemon) send)))))

(defun foresee-daemon--state (health)
  "Sum up HEALTH, the answer of /health."
  (cond ((not (equal (plist-get health :status) "ok")) (plist-get health :status))
        ((plist-get health :indexing) "indexing")
        (t "ready")))

(defun foresee-daemon-status (root on-state)
  "Give ON-STATE a word or two on the daemon for ROOT, and the origin of its model or nil."
  (let ((daemon (or (cdr (assoc root foresee-daemon--by-root)) (foresee-daemon--make))))
    (if (foresee-daemon-client daemon)
        (foresee-http-request (foresee-daemon-client daemon) "/health" nil
                              (lambda (health)
                                (funcall on-state (foresee-daemon--state health) (plist-get health :model))))
      (funcall on-state (if (foresee-daemon-process daemon) "starting" "not running") nil))))

(defun foresee-daemon--spawn (daemon root)
  "Start the process of DAEMON, with ROOT as its project."
  (let* ((default-directory "/")
         (names (if foresee-program (list foresee-program) (list "foresee" foresee-daemon--checkout-program)))
         (program (cl-some #'executable-find names)))
    (if (not program)
        (foresee-daemon--warn "program not found; build it with ./run, or set foresee-program")
      ;; `random' is predictable.
      (let* ((token (string-replace " " "" (car (process-lines "od" "-An" "-N16" "-tx1" "/dev/urandom"))))
             (process-environment `(,(concat "FORESEE_TOKEN=" token) "TERM=dumb" ,@process-environment)))
        (setf (foresee-daemon-process daemon)
              ;; The terminal hangs up, and so ends the daemon, even if Emacs is killed.
              (make-process :name "foresee" :noquery t :connection-type 'pty
                            :command `(,program "serve" "--port" "0"
                                                ,@(and root (list "--project" (directory-file-name root)))
                                                ,@foresee-arguments)
                            :filter (lambda (process output) (foresee-daemon--on-output daemon token process output))
                            :sentinel (lambda (process _) (foresee-daemon--on-exit daemon process))))))))

(defun foresee-daemon--on-output (daemon token process output)
  "Connect DAEMON with TOKEN once the OUTPUT of its PROCESS names the address."
  (let ((text (concat (process-get process 'last-line) output)))
    (process-put process 'last-line (substring text (string-match "^.*\n?\\'" text)))
    (when (and (not (foresee-daemon-client daemon)) (string-match "^listening on \\(.*\\)\n" text))
      (setf (foresee-daemon-client daemon) (foresee-http-make (match-string 1 text) token #'foresee-daemon--warn))
      (funcall (or (foresee-daemon-deferred daemon) #'ignore)))))

(defun foresee-daemon--on-exit (daemon process)
  "Report that the PROCESS of DAEMON has ended."
  (unless (process-live-p process)
    (setf (foresee-daemon-process daemon) nil
          (foresee-daemon-client daemon) nil)
    (foresee-daemon--warn
     (concat "stopped (M-x foresee-on restarts it): " (string-trim (or (process-get process 'last-line) ""))))))

(defun foresee-daemon--warn (problem)
  "Tell the user about PROBLEM, once."
  (unless (member problem foresee-daemon--warnings)
    (push problem foresee-daemon--warnings)
    ;; In a pause, or the next key would clear it.
    (run-with-idle-timer 0.5 nil #'message "foresee: %s" problem)))

(provide 'foresee-daemon)
;;; foresee-daemon.el ends here
