tools:
  - name: browser
    title: Drive a browser yourself
    description: Does one action in a browser session of your own, apart from computers and runs, and returns the page. Begin with open and a url. Each answer's page lists controls with ids, which work only with that page's page_id. Writes leave at once, with no approval. If uncertain is true, the action may have taken effect, so read the page before you repeat it. End with close.
    annotations: *acts
    inputSchema:
      type: object
      required: [action]
      properties:
        action:
          type: string
          enum: [open, navigate, snapshot, fill_form, fill, click, follow, press, scroll, tabs, switch_tab, close_tab, sessions, close, back, forward, reload, hover, new_tab, screenshot, dialog_policy, upload, takeover]
          description: takeover returns a link at which a person can operate the session.
        mode: { type: string, enum: [agent], description: May be left out. }
        request_id: { type: string, pattern: "^[A-Za-z0-9_-]{8,160}$", description: "A new id for each action. Required except for snapshot, screenshot, tabs and sessions. Sending it again within 24 hours returns the first answer and does nothing." }
        page_id: { type: string, description: From the newest page. Required with any control's id. }
        session_id: { type: string, description: Instead of page_id for an action that names no control. }
        url: { type: string, description: "For open, navigate and new_tab." }
        target_id: { type: string, description: "The control to click, hover over or press a key on." }
        link_id: { type: string, description: The link to follow. }
        field_id: { type: string, description: The field to fill or upload to. }
        fields:
          type: object
          additionalProperties: { anyOf: [{ type: string }, { type: boolean }] }
          description: 'For fill_form, which does not submit: up to 20 control ids with their values. A select takes an option id, and a checkbox true or false. Example: {"field-1":"Lisbon","field-2":"option-3"}'
        value: { type: string, description: For fill. }
        checked: { type: boolean, description: "For fill, on a checkbox or a radio button." }
        key: { type: string, description: "For press, such as Enter." }
        x: { type: number, description: Pixels to scroll right. }
        "y": { type: number, description: Pixels to scroll down. }
        focus: { type: string, description: "For snapshot: list only controls that match this text. Use it when page.truncated is true." }
        max_chars: { type: integer, minimum: 0, description: "For snapshot: how much of the page's text to return." }
        offset: { type: integer, minimum: 0, description: "For snapshot: a page's next_offset, to read on." }
        tab_id: { type: string, description: For switch_tab and close_tab. }
        dialog_mode: { type: string, enum: [accept, dismiss], description: "For dialog_policy: how to answer the page's dialogs." }
        prompt_text: { type: string, description: "For dialog_policy: what to type into a prompt." }
        file_id: { type: string, description: "For upload: a file from POST /api/files." }
