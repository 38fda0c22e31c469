;;; foresee.el --- Neural code completion for C  -*- lexical-binding: t; fill-column: 120 -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1"))
;; Keywords: c, convenience

;;; Commentary:

;; `foresee-mode' shows what is likely to come next as you type, and a ranked menu on demand:
;;
;;   (add-hook 'c-mode-hook #'foresee-mode)

;;; Code:

(require 'foresee-daemon)
(require 'foresee-original)
(require 'foresee-project)
(require 'seq)
(require 'subr-x)

(defface foresee-ghost '((t :inherit shadow))
  "The predicted text."
  :group 'foresee)

(defconst foresee--first-token
  (rx bos (* (any blank "\n"))
      (or (+ (any alnum "_")) (seq ?\" (* (or (seq ?\\ nonl) (not (any ?\" ?\\)))) ?\") (+ (any "-+<>=!&|")) anychar)))

(defconst foresee--first-line (rx bos (* "\n") (* nonl)))

(defconst foresee--key-owners
  '(completion-in-region-mode company-candidates yas--active-snippets tempel--active)
  "Variables that are set while a popup or a snippet needs the keys.")

(defconst foresee--context-characters 400000
  "How much text to send from each side of point.  More would cost more than a key may.")

(defvar-local foresee--root nil)
(defvar-local foresee--overlay nil "The overlay of the ghost, whose `foresee-text' property holds it.")
(defvar-local foresee--before-command nil "The position and the ghost before the running command.")
(defvar-local foresee--asked-at nil "The position whose ghost is wanted.")

(defun foresee-when-ghost (command)
  "A binding that is COMMAND while a ghost shows.  Otherwise the key does what it did before."
  `(menu-item "" ,command :filter ,(lambda (binding) (and foresee--overlay (not (foresee--keys-taken-p)) binding))))

(defvar foresee-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map (kbd "TAB") (foresee-when-ghost #'foresee-accept))
    (define-key map (kbd "<tab>") (foresee-when-ghost #'foresee-accept))
    (define-key map (kbd "C-<down>") (foresee-when-ghost #'foresee-accept-line))
    (define-key map (kbd "C-<right>") (foresee-when-ghost #'foresee-accept-token))
    (define-key map (kbd "C-c /") #'foresee-menu)
    map))

;;;###autoload
(define-minor-mode foresee-mode
  "Predict what comes next while typing C.

\\{foresee-mode-map}"
  :lighter " foresee"
  (foresee--show "")
  (setq foresee--asked-at nil)
  (remove-hook 'pre-command-hook #'foresee--before-command t)
  (remove-hook 'post-command-hook #'foresee--after-command t)
  (remove-hook 'after-revert-hook #'foresee-original-reset t)
  (when foresee-mode
    (foresee-original-reset)
    (add-hook 'after-revert-hook #'foresee-original-reset nil t)
    (add-hook 'pre-command-hook #'foresee--before-command nil t)
    (add-hook 'post-command-hook #'foresee--after-command nil t)
    (setq foresee--root (and buffer-file-name (foresee-project-root (file-name-directory buffer-file-name))))
    ;; Neither a header that is only being read nor another package's scratch buffer deserves a process.
    (when (and buffer-file-name (file-writable-p buffer-file-name))
      (foresee-daemon-start foresee--root))))

;;;###autoload
(defun foresee-on ()
  "Turn foresee on, and restart its daemons."
  (interactive)
  (setq foresee-enabled t)
  (foresee-daemon-stop-all)
  (when foresee-mode
    (foresee-daemon-start foresee--root)))

(defun foresee-off ()
  "Turn foresee off in every buffer, and stop its daemons."
  (interactive)
  (setq foresee-enabled nil)
  (foresee-daemon-stop-all))

(defun foresee-status ()
  "Say whether foresee is running for this buffer."
  (interactive)
  (if (not (and foresee-enabled foresee-mode))
      (message "foresee: off")
    (let ((project (if foresee--root (abbreviate-file-name foresee--root) "no project")))
      (foresee-daemon-status foresee--root
                             (lambda (state model)
                               (message "foresee: %s (%s)%s" state project (if model (format ", %s model" model) "")))))))

(defun foresee-accept ()
  "Insert the ghost."
  (interactive)
  (insert (foresee--ghost)))

(defun foresee-accept-line ()
  "Insert the first line of the ghost."
  (interactive)
  (foresee--accept-start foresee--first-line))

(defun foresee-accept-token ()
  "Insert the first token of the ghost."
  (interactive)
  (foresee--accept-start foresee--first-token))

(defun foresee--accept-start (pattern)
  "Insert the start of the ghost that PATTERN matches."
  (let ((ghost (foresee--ghost)))
    (when (string-match pattern ghost)
      (insert (match-string 0 ghost)))))

(defun foresee-menu ()
  "Choose the next token from the ranked suggestions."
  (interactive)
  (let ((position (foresee--position)))
    (foresee--complete nil (lambda (answer)
                             ;; The minibuffer must not be opened from a process filter.
                             (run-at-time 0 nil #'foresee--choose position (plist-get answer :suggestions))))))

(defun foresee--choose (position suggestions)
  "Offer SUGGESTIONS and insert the chosen one, if point is still at POSITION."
  (when (and suggestions (equal position (foresee--position)))
    (let* ((choices (mapcar (lambda (suggestion) (cons (plist-get suggestion :text) suggestion)) suggestions))
           (note (lambda (text)
                   (let ((suggestion (cdr (assoc text choices))))
                     (format "  %s %s" (or (plist-get suggestion :role) "") (or (plist-get suggestion :detail) "")))))
           (table (lambda (string predicate action)
                    (if (eq action 'metadata)
                        `(metadata (display-sort-function . identity) (annotation-function . ,note))
                      (complete-with-action action choices string predicate))))
           (completions-format 'one-column)
           (text (minibuffer-with-setup-hook #'foresee--list-choices
                   (completing-read (format-prompt "Next token" (caar choices)) table nil t nil nil (caar choices)))))
      (undo-boundary)
      (delete-char (- (length (plist-get (cdr (assoc text choices)) :typed))))
      (insert text))))

(defun foresee--list-choices ()
  "Show the choices at once, unless a completion interface already does."
  (unless (seq-some #'foresee--set-p '(vertico-mode icomplete-mode ivy-mode helm-mode))
    (minibuffer-completion-help)))

(defun foresee--set-p (variable)
  "Whether VARIABLE, of a package that may not be loaded, is set."
  (and (boundp variable) (symbol-value variable)))

(defun foresee--keys-taken-p ()
  "Whether a popup or a snippet is open."
  (seq-some #'foresee--set-p foresee--key-owners))

(defun foresee--position ()
  "What must stay the same for an answer to be of use."
  (list (current-buffer) (buffer-chars-modified-tick) (point)))

(defun foresee--ghost ()
  "The text of the ghost, empty when there is none."
  (if foresee--overlay (overlay-get foresee--overlay 'foresee-text) ""))

(defun foresee--show (text)
  "Replace the ghost by TEXT."
  (when foresee--overlay
    (delete-overlay foresee--overlay)
    (setq foresee--overlay nil))
  (unless (string-empty-p text)
    ;; The cursor cannot be drawn on a line break.
    (let ((shown (propertize (if (string-prefix-p "\n" text) (concat " " text) text) 'face 'foresee-ghost)))
      (put-text-property 0 1 'cursor 1 shown)
      (setq foresee--overlay (make-overlay (point) (point)))
      (overlay-put foresee--overlay 'window (selected-window))
      (overlay-put foresee--overlay 'foresee-text text)
      (overlay-put foresee--overlay 'after-string shown))))

(defun foresee--before-command ()
  "Hide the ghost from every command but those that take it."
  (setq foresee--before-command (list (buffer-chars-modified-tick) (point) (foresee--ghost))
        foresee--asked-at nil)
  (unless (memq this-command '(foresee-accept foresee-accept-line foresee-accept-token))
    (foresee--show "")))

(defun foresee--after-command ()
  "Ask for a ghost if the command edited the buffer."
  (pcase-let ((`(,tick ,start ,ghost) foresee--before-command))
    (setq foresee--before-command nil)
    (foresee--show "")
    (when (eql tick (buffer-chars-modified-tick))
      (foresee-original-age))
    (when (and tick (/= tick (buffer-chars-modified-tick)) (foresee--ghost-welcome-p))
      ;; The rest of a ghost whose start was just typed stays, so that it does not flicker until the next answer.
      (let ((typed (and (<= (point-min) start (1- (point))) (buffer-substring-no-properties start (point)))))
        (when (and typed (string-prefix-p typed ghost))
          (foresee--show (substring ghost (length typed)))))
      (foresee--request-ghost))))

(defun foresee--ghost-welcome-p ()
  "Whether a ghost may show now."
  ;; A recorded TAB would not mean the same when it is replayed.
  (not (or defining-kbd-macro executing-kbd-macro (foresee--keys-taken-p) (memq this-command '(undo undo-redo)))))

(defun foresee--request-ghost ()
  "Ask for the ghost at point, and show it unless the user has moved on."
  (let ((position (foresee--position)))
    (setq foresee--asked-at position)
    (foresee--complete `(:ghost t :limit 1 :comments ,(if foresee-comments t :false))
                       (lambda (answer)
                         (with-current-buffer (window-buffer)
                           (when (and (eq position foresee--asked-at) (equal position (foresee--position))
                                      (foresee--ghost-welcome-p))
                             (foresee--show (or (plist-get (plist-get answer :ghost) :text) ""))))))))

(defun foresee--without-raw-bytes (text)
  "TEXT as JSON can hold it."
  (if (and (multibyte-string-p text) (= (length text) (string-bytes text)))
      text ; It is ASCII, and need not be searched.
    (replace-regexp-in-string "[^\0-\U0010ffff]" "?" text t t)))

(defun foresee--complete (options on-answer)
  "Send the buffer and the plist OPTIONS to /complete, and give the answer to ON-ANSWER."
  (save-restriction
    (widen)
    ;; Each copy of a long buffer would otherwise start a collection of its own.
    (let ((gc-cons-threshold most-positive-fixnum)
          (start (max (point-min) (- (point) foresee--context-characters)))
          (end (min (point-max) (+ (point) foresee--context-characters))))
      (foresee-daemon-complete
       foresee--root
       `(:prefix ,(foresee--without-raw-bytes (buffer-substring-no-properties start (point)))
         :suffix ,(foresee--without-raw-bytes (buffer-substring-no-properties (point) end))
         :original ,(foresee--without-raw-bytes (foresee-original-stretch start end))
         ,@(and buffer-file-truename (list :path (file-local-name (expand-file-name buffer-file-truename))))
         ,@options)
       on-answer))))

(provide 'foresee)
;;; foresee.el ends here
